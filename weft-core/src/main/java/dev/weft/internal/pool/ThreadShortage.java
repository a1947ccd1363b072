package dev.weft.internal.pool;

/** Tells the user why tasks are not running, when a pool has as many blocked threads as it may or can have. */
final class ThreadShortage {
    private ThreadShortage() {}

    static void warn(String pool, int blocked) {
        System.getLogger("dev.weft")
                .log(
                        System.Logger.Level.WARNING,
                        pool + " is short of threads, since " + blocked
                                + " of its threads are blocked or never suspend. Its other"
                                + " tasks are held up. A thread dump shows where they are: use a"
                                + " call that suspends there, or bound the calls with a Semaphore");
    }
}
