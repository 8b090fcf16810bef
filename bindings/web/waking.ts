/** Has the next click, tap or key resume the context whenever it is not running, until the signal says to stop. */
export function wakeOnGestures(context: AudioContext, signal?: AbortSignal): void {
  const wake = () => void (["running", "closed"].includes(context.state) || context.resume().catch(() => undefined));
  for (const name of ["pointerup", "keydown"]) addEventListener(name, wake, { capture: true, signal });
}
