package dev.weft.internal;

/** A task that can be told that it will not be run after all, once it is too late to throw to whoever submitted it. */
public interface Rejectable extends Placed {
    void reject(Throwable reason);
}
