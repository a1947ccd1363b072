package dev.weft.internal.env;

/**
 * The real timers. They are spread over one {@link TimerService} for every few cores, so that neither a lock nor a
 * thread is shared by the whole machine. Each thread always uses the same service, so its timers fire in order.
 */
final class Timers {
    private static final int CORES_PER_SERVICE = 4;

    private final TimerService[] services;

    Timers(int cores) {
        services = new TimerService[Integer.highestOneBit(Math.max(1, cores / CORES_PER_SERVICE))];
        for (int i = 0; i < services.length; i++) {
            services[i] = new TimerService(WeftThread.numbered("weft-timer", i + 1), WeftThread.KEEP_ALIVE_NANOS);
        }
    }

    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    void schedule(Timer timer, long delayNanos) {
        services[(int) Thread.currentThread().getId() & (services.length - 1)].schedule(timer, delayNanos);
    }

    boolean cancel(Timer timer) {
        TimerService service = timer.service;
        return service != null && service.cancel(timer);
    }
}
