package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Runs the collector until something follows from it. */
final class Garbage {
    private Garbage() {}

    static void collectUntil(BooleanSupplier done) {
        for (int i = 0; i < 200 && !done.getAsBoolean(); i++) {
            System.gc();
            LockSupport.parkNanos(i * 100_000L);
        }
        assertThat(done.getAsBoolean()).as("collected").isTrue();
    }
}
