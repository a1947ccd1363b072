package dev.weft.control;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets an ordinary method recurse as deep as the heap allows. A tail call from one such method to another, outside any
 * {@code try}, takes no space at all. Any code may call it.
 *
 * <pre>{@code
 * @Deep
 * static long sumTo(long n) {
 *     return n == 0 ? 0 : n + sumTo(n - 1);
 * }
 * }</pre>
 *
 * <p>Every method of a cycle needs the mark, overrides included; a cycle that passes through a lambda, a constructor or a
 * library uses the thread's stack as before. The method cannot also be {@link dev.weft.Suspends}, nor call another {@code
 * Deep} method inside {@code synchronized}. A stack trace shows the innermost thousand or so calls, less tail calls.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Deep {}
