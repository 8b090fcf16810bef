import type { Bytes } from "./instance.js";
import { type Command, commandsWithValue } from "./types.js";

export const decoded = (bytes?: Bytes) => new TextDecoder().decode(bytes);

export function encoded({ name, player, ...command }: Command): Command<Bytes> {
  const { type, value } = command;
  if (commandsWithValue.includes(type) && typeof value !== "number")
    throw new TypeError(`'${type}' needs a number as its value`);
  const given = type === "seek" ? (name ?? value) : name;
  const text = type === "seek" && typeof given === "number" ? `${given.toFixed(9)} s` : String(given ?? "");
  return { ...command, name: new TextEncoder().encode(text), player: new TextEncoder().encode(player) };
}
