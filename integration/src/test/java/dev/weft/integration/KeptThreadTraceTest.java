package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The stack of a task that keeps its thread is partly on that thread, and partly suspended. */
class KeptThreadTraceTest {
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final List<String> log = new ArrayList<>();

    @Blocking
    private static void plainHelper(Channel<Integer> channel) {
        channel.receive();
    }

    @Suspends
    private static void suspendedCaller(Channel<Integer> channel) {
        plainHelper(channel);
    }

    @Suspends
    private static void resumedOnce(Channel<Integer> channel) {
        Weft.sleep(MOMENT);
        suspendedCaller(channel);
        throw new AssertionError("The channel was closed");
    }

    @Test
    void dumpsAndTracesShowPlainAndSuspendedFrames() {
        Channel<Integer> channel = Channel.rendezvous();
        Throwable thrown = catchThrowable(() -> Weft.run(scope -> {
            scope.launch("kept", () -> {
                resumedOnce(channel);
                log.add("not reached");
            });
            while (log.isEmpty()) {
                Weft.sleep(MOMENT);
                Weft.dump().tasks().stream()
                        .filter(task -> "a receive from a rendezvous channel".equals(task.waitsFor()))
                        .forEach(task -> log.add(task.name() + ": " + ownMethods(task.stack())));
            }
            channel.close();
        }));
        assertThat(log).containsExactly("kept: plainHelper suspendedCaller resumedOnce lambda");
        assertThat(ownMethods(List.of(thrown.getStackTrace())))
                .startsWith("plainHelper suspendedCaller resumedOnce lambda");
    }

    private static String ownMethods(List<StackTraceElement> stack) {
        return stack.stream()
                .filter(element -> element.getClassName().equals(KeptThreadTraceTest.class.getName()))
                .map(element -> element.getMethodName().replaceAll("\\$.*", ""))
                .collect(Collectors.joining(" "));
    }
}
