package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@link Suspends} method that a Java agent or a bytecode weaver wraps in advice, such as a tracing span or a timer.
 * Every call then goes through the method as it was declared, and stays on one thread until it ends, so the advice sees
 * the real result and the whole duration.
 *
 * <pre>{@code
 * @Advised
 * @Suspends
 * static String next(Channel<String> inbox) {
 *     return inbox.receive();
 * }
 * }</pre>
 *
 * <p>The method's waits keep their thread, like those of a {@link Blocking} method, and throw where those would. It cannot
 * yield for a stackless generator, or be {@code @Durable}. The annotations of common tracing agents, such as OpenTelemetry's
 * {@code @WithSpan}, imply this one.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Advised {}
