package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.runtime.PlainLambda;
import java.io.IOException;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Stages that never suspend run as plain code, and busy ones move to classes of their own. No result may show it. */
@ExtendWith(NoLeaks.class)
class SourceSpecialisingTest {
    private static final int LONG_RUN = 50_000;

    private static Class<?> callingStage() {
        return StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE))
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("push"))
                        .map(StackFrame::getDeclaringClass)
                        .findFirst())
                .orElseThrow();
    }

    @Test
    void onlyLambdasThatNeverSuspendArePlain() {
        SuspendingFunction<String, Object, ?> withLocals = text -> {
            String twice = text + text;
            return twice;
        };
        SuspendingFunction<String, Object, ?> reference = String::length;
        SuspendingFunction<String, Object, ?> delegating = text -> reference.apply(text);
        SuspendingRunnable<?> waiting = () -> Weft.yieldNow();
        SuspendingRunnable<?> waitingReference = Weft::yieldNow;
        assertThat(List.of(withLocals, reference)).hasOnlyElementsOfType(PlainLambda.class);
        assertThat(List.of(delegating, waiting, waitingReference)).noneMatch(PlainLambda.class::isInstance);
    }

    @Test
    void eachBusySiteGetsAClassOfItsOwn() {
        List<Class<?>> stages = new ArrayList<>();
        Weft.call(() -> Source.range(0, LONG_RUN)
                .filter(n -> (n > 0 && n < LONG_RUN - 1) || stages.add(callingStage()))
                .filter(n -> (n > 0 && n < LONG_RUN - 1) || stages.add(callingStage()))
                .count());
        assertThat(stages.get(0)).isSameAs(stages.get(1));
        assertThat(stages.subList(1, 4)).doesNotHaveDuplicates();
    }

    @Test
    void stagesKeepTheirStateWhenTheyMoveInMidRun() {
        List<Integer> numbers = IntStream.range(0, LONG_RUN).boxed().toList();
        List<Long> expected = new ArrayList<>();
        long sum = 0;
        for (int n = 10; expected.size() < LONG_RUN / 4; n += 2) {
            sum += n;
            expected.add(sum);
        }
        for (Source<Integer> origin : List.of(Source.from(numbers), Source.<Integer>of(out -> out.yieldAll(numbers)))) {
            Source<Long> source = origin.dropWhile(n -> n < 10)
                    .map(n -> n / 2 * 2)
                    .distinctUntilChanged()
                    .batch(7)
                    .flatMap(batch -> Source.from(batch))
                    .scan(0L, (total, n) -> total + n)
                    .drop(1)
                    .take(LONG_RUN / 4);
            assertThat(Weft.call(() -> source.toList())).isEqualTo(expected);
        }
    }

    /** Suspends for one number in seven, and fails after suspending for a negative one. */
    @Suspends
    private static int sometimesWaiting(int n) throws IOException {
        if (n % 7 == 0 || n < 0) {
            Weft.yieldNow();
        }
        if (n < 0) {
            throw new IOException("negative");
        }
        return n;
    }

    @Test
    @Blocking
    void everyKindOfStageMaySuspendBeforeAndAfterTheMove() {
        Source<Integer> source = Source.zip(
                        Source.range(0, LONG_RUN), Source.range(1, LONG_RUN + 1), (a, b) -> sometimesWaiting(b))
                .map(n -> sometimesWaiting(n + 1))
                .filter(n -> sometimesWaiting(n) % 2 == 0)
                .onEach(n -> sometimesWaiting(n))
                .flatMap(n -> Source.just(sometimesWaiting(n), n + 1))
                .scan(1, (last, n) -> sometimesWaiting(n == last + 1 ? n : -1));
        List<Integer> expected = IntStream.rangeClosed(1, LONG_RUN + 1).boxed().toList();
        assertThat(Weft.call(() -> source.toList())).isEqualTo(expected);
        assertThat(source.toList()).isEqualTo(expected);
        assertThatThrownBy(() -> Weft.run(scope -> source.forEach(n -> sometimesWaiting(LONG_RUN - n))))
                .isInstanceOf(IOException.class)
                .satisfies(thrown -> assertThat(thrown.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().startsWith("lambda$everyKindOfStage")));
    }

    @Test
    void consumersFailureIsStillToldFromTheSourcesAfterTheMove() {
        IOException full = new IOException("full");
        Source<Integer> source = Source.range(0, LONG_RUN + 1).recover(failure -> Source.empty());
        assertThatThrownBy(() -> Weft.run(scope -> source.forEach(n -> {
                    if (n == LONG_RUN) {
                        throw full;
                    }
                })))
                .isSameAs(full);
    }

    @Test
    void plainPipelineOfSlowElementsSoonLetsOthersRun() {
        AtomicBoolean othersRan = new AtomicBoolean();
        try (var thread = Dispatchers.single("shared")) {
            long count = Weft.call(thread, scope -> {
                scope.launch(() -> othersRan.set(true));
                return Source.range(0, LONG_RUN)
                        .onEach(n -> LockSupport.parkNanos(50_000))
                        .takeWhile(n -> !othersRan.get())
                        .count();
            });
            assertThat(count).isLessThan(1_000);
        }
    }
}
