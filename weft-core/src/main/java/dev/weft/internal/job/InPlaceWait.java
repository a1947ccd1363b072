package dev.weft.internal.job;

import org.jspecify.annotations.Nullable;

/** A wait for plain code that another thread would run. A job that cannot leave its thread runs the code itself. */
public abstract class InPlaceWait<T extends @Nullable Object> extends Wait<T> {
    /**
     * Takes the place of {@link #register}: runs the code on this thread, and then resumes the job. It must not throw,
     * and {@link #withdraw} must return false.
     */
    protected abstract void runInPlace();
}
