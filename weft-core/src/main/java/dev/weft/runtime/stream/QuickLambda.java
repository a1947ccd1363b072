package dev.weft.runtime.stream;

/**
 * The compiler adds this interface to a function or a body of a {@code Source} that can hold nobody up. Its code
 * neither waits nor blocks, has no exception handler, and does a bounded amount of work before it returns or yields. So
 * it needs no task of its own to run beside others, and may be abandoned at a {@code yield}.
 */
public interface QuickLambda {}
