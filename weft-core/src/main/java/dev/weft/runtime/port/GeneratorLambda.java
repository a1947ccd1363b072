package dev.weft.runtime.port;

/** Marks a woven lambda that is a generator's body, and whose first act is {@link Ports#claim}. */
public interface GeneratorLambda {}
