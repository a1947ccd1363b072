package dev.weft.benchmarks.control;

import dev.weft.Coroutine;
import dev.weft.Fiber;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;

/** A value sent to another thread and its answer received: by a stackful coroutine, and by two queues. */
public abstract class FiberRoundTrip extends Row {
    static final int TRIPS = 20_000;
    private static final Object BALL = new Object();

    static Object echo(Fiber<Object, Object> fiber, Object first) {
        Object ball = first;
        for (int i = 1; i < TRIPS; i++) {
            ball = fiber.yield(ball);
        }
        return ball;
    }

    static long play(Coroutine<Object, Object> echo) {
        long returned = 0;
        for (int i = 0; i < TRIPS; i++) {
            returned += BALL.equals(echo.resume(BALL)) ? 1 : 0;
        }
        return expect(TRIPS, returned);
    }

    static long play(ThreadFactory threads, boolean fair) throws InterruptedException {
        SynchronousQueue<Object> there = new SynchronousQueue<>(fair);
        SynchronousQueue<Object> back = new SynchronousQueue<>(fair);
        threads.newThread(() -> {
                    try {
                        for (int i = 0; i < TRIPS; i++) {
                            back.put(there.take());
                        }
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                })
                .start();
        long returned = 0;
        for (int i = 0; i < TRIPS; i++) {
            there.put(BALL);
            returned += BALL.equals(back.take()) ? 1 : 0;
        }
        return expect(TRIPS, returned);
    }
}
