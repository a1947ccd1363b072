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
 * interrupt flag set.
 *
 * <p>Under a task, the wait is still that task's, so its timeouts, cancellation and coroutine-locals apply. The task
 * keeps its thread, and another thread takes that one's place. That is possible on {@link Dispatchers#cpu()}, {@link
 * Dispatchers#io()}, any virtual thread, and a {@link Dispatchers#limited} view of those.
 *
 * <p>On a thread that must not block, the call throws {@link IllegalStateException} and does not wait. Those are the
 * threads of {@link Dispatchers#single}, Weft's event loops, Reactor's {@code NonBlocking} threads, and any other
 * executor's platform thread while it runs a task.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE, ElementType.PARAMETER})
public @interface Blocking {}
