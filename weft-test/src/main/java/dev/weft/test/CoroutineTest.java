package dev.weft.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a JUnit test that runs in a {@link Simulation}, once for each seed, until one fails. The method may be {@link
 * dev.weft.Suspends}, and may take a {@link dev.weft.Scope} among its parameters. Each seed is a test of its own, with
 * its own instance and {@code BeforeEach} methods, which run outside the simulation.
 *
 * <pre>{@code
 * @CoroutineTest(seeds = 50)
 * @Suspends
 * void deliversAWord(Scope scope) {
 *     Channel<String> words = Channel.rendezvous();
 *     scope.launch(() -> words.send("hello"));
 *     assert words.receive().equals("hello");
 * }
 * }</pre>
 *
 * <p>The JUnit configuration parameter or system property {@code weft.seed} makes every test run just that seed.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(SeedProvider.class)
public @interface CoroutineTest {
    /** How many seeds to try. */
    int seeds() default 10;

    /** The first of them; the rest follow it. */
    long firstSeed() default 1;

    /** How much real time each may take. One that takes longer fails with a dump of its tasks. */
    int limitSeconds() default 30;

    /**
     * Whether only simulated code completes futures, callbacks and awaitables, and uses channels and locks. If so, the
     * clock jumps over those waits too, and a deadlock among them is reported.
     */
    boolean isolated() default false;
}
