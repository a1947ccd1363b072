package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Cancelled;
import dev.weft.Generator;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No exception fails a save, so the code that undoes a run's work always gets to run. */
@SuppressWarnings({"serial", "UnusedLabel", "LabelledBreakTarget"})
class CompensationTest {
    static final class WithSocket extends RuntimeException {
        final Object socket = new Thread();
        final List<Object> attempts = List.of(new Thread());

        WithSocket() {
            super("reset");
        }
    }

    /** A load has nothing to give its constructor. */
    static final class Unbuildable extends IllegalStateException {
        Unbuildable(Thread owner) {
            super(owner.getName());
        }
    }

    static final class Declined extends Exception {
        final int code;

        Declined(int code) {
            super("code " + code);
            this.code = code;
        }
    }

    static Stream<Named<Exception>> failures() {
        Exception cycle = new Exception("first");
        cycle.initCause(new Exception("second", cycle));
        cycle.addSuppressed(cycle.getCause());
        Exception chain = new Exception("root");
        for (int i = 0; i < 20_000; i++) {
            chain = new RuntimeException("link", chain);
        }
        return Stream.of(
                Named.of("fields that cannot be stored", new WithSocket()),
                Named.of("no usable constructor", new Unbuildable(new Thread())),
                Named.of("an anonymous class", new IOException("anonymous") {}),
                Named.of("a cycle", cycle),
                Named.of("a very long chain", chain),
                Named.of("a message over the size limit", new Exception("x".repeat(20 << 20))),
                Named.of("a cancellation as its cause", new Exception(new Cancelled())),
                Named.of("a timeout", new TimedOutException(Duration.ofSeconds(1))),
                Named.of("a refused save", (Exception) catchThrowable(() -> ValuesTest.copy(new Thread()))));
    }

    @Durable
    @Suspends
    static void saga(Generator.Out<Object> out, Callable<?> charge) {
        try {
            charge.call();
        } catch (Exception e) {
            out.yield("refund");
            message:
            out.yield(e.getMessage());
        }
    }

    @ParameterizedTest
    @MethodSource("failures")
    void theHandlerGoesOnAfterAReload(Exception failure) {
        Callable<?> charge = () -> {
            throw failure;
        };
        Snapshots snapshots = Snapshots.builder().service("charge", charge).build();
        Generator<Object> generator = Generator.of(out -> saga(out, charge));
        generator.next();
        String message = (String)
                snapshots.<Generator<Object>>load(snapshots.save(generator)).next();
        assertThat(message.substring(0, Math.min(message.length(), 100)))
                .isEqualTo(failure.getMessage()
                        .substring(0, Math.min(failure.getMessage().length(), 100)));
    }

    @Durable
    @Suspends
    static void order(Generator.Out<Object> out) {
        try {
            pay(out);
        } catch (Declined declined) {
            out.yield(declined.code + ", " + declined.getMessage());
        }
    }

    @Durable
    @Suspends
    static void pay(Generator.Out<Object> out) throws Declined {
        try {
            throw new Declined(51);
        } catch (Exception e) {
            out.yield("refund");
            throw e;
        }
    }

    @Test
    void aCatchInACallerStillTellsAClassThatNobodyAllowed() {
        assertThat(MeaningTest.reloadedAtEachElement(Generator.of(CompensationTest::order)))
                .containsExactly("refund", "51, code 51");
    }
}
