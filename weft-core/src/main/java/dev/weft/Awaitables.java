package dev.weft;

/** Tells the waits that Weft itself builds on {@link Awaitable} from those of its users. */
final class Awaitables {
    private Awaitables() {}

    static boolean isBuiltIn(Awaitable<?> awaitable) {
        return awaitable instanceof WorkerSlots.Signal
                || awaitable instanceof SourceSubscriber
                || awaitable.getClass().getPackageName().equals("dev.weft.sync");
    }
}
