/* The worker's bell links this, which Emscripten lacks without threads. The web engine never starts a worker. */
int sem_timedwait(void* semaphore, const void* deadline) {
    (void)semaphore;
    (void)deadline;
    __builtin_trap();
}
