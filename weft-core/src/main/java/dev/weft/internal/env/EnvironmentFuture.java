package dev.weft.internal.env;

/** A future that only a task of one environment completes, so that waiting for it is {@link Reach#INSIDE} there. */
public interface EnvironmentFuture {
    boolean belongsTo(Environment environment);
}
