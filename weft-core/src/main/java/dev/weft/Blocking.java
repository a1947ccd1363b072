package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets plain code call {@link Suspends} methods by making its thread wait. It covers the marked method or class, with
 * the lambdas and classes inside it. On a parameter, it covers a lambda that is handed to that parameter.
 *
 * <pre>{@code
 * @Blocking
 * static String next(Channel<String> inbox) {
 *     return inbox.receive();
 * }
 * }</pre>
 *
 * <p>An interrupt cancels such a call, which then throws {@link java.util.concurrent.CancellationException} with the
 * interrupt flag set. On a thread that is running a task, the call throws {@link IllegalStateException} and does not
 * wait.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE, ElementType.PARAMETER})
public @interface Blocking {}
