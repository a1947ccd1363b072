package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes the loops of a {@link Suspends} method, and of the suspending lambdas in it, call {@link Weft#yieldIfDue}. A
 * busy loop then lets other tasks run every few milliseconds, and can be cancelled or timed out: {@link Cancelled} is
 * thrown between two iterations.
 *
 * <pre>{@code
 * @Suspends
 * @Preemptible
 * static long sumTo(long limit) {
 *     long sum = 0;
 *     for (long i = 0; i < limit; i++) {
 *         sum += i;
 *     }
 *     return sum;
 * }
 * }</pre>
 *
 * <p>It does not reach into the methods that this one calls, its overrides, or {@code synchronized} blocks.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Preemptible {}
