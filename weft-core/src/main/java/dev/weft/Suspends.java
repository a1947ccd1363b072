package dev.weft;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that may suspend its coroutine. Overrides inherit the mark, and a lambda or method reference takes it
 * from the interface method that it implements.
 *
 * <pre>{@code
 * @Suspends
 * static String slowly(String word) {
 *     Weft.sleep(Duration.ofMillis(10));
 *     return word;
 * }
 * }</pre>
 *
 * <p>It may be called from another such method, or from {@link Blocking} code. The compiler refuses any other call, and
 * any call inside {@code synchronized}, a constructor or an initialiser.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Suspends {}
