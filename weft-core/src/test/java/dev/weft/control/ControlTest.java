package dev.weft.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Generator;
import dev.weft.Suspends;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ControlTest {
    private final List<Object> log = new ArrayList<>();

    @Test
    void aContinuationRunsAnyNumberOfTimes() {
        assertThat(Control.<Integer>reset(prompt -> 1 + prompt.<Integer>shift(k -> k.resume(10) + k.resume(20))))
                .isEqualTo(32);
        assertThat(Control.<Integer>reset(prompt -> 2 * prompt.<Integer>shift(k -> k.resume(k.resume(3)))))
                .isEqualTo(12);
        assertThat(Control.<Integer>reset(prompt -> 1 + prompt.<Integer>shift(k -> 5)))
                .isEqualTo(5);
        assertThat(Control.<String>reset(prompt -> null)).isNull();
    }

    @Test
    void aContinuationOutlivesItsResetAndServesManyThreads() {
        AtomicReference<Continuation<Integer, String>> saved = new AtomicReference<>();
        Control.<String>reset(prompt -> {
            long sum = 100;
            sum += prompt.<Integer>shift(k -> {
                saved.set(k);
                return "";
            });
            return "=" + sum;
        });
        assertThat(IntStream.range(0, 5000)
                        .parallel()
                        .allMatch(i -> saved.get().resume(i).equals("=" + (100 + i))))
                .isTrue();
    }

    @Suspends
    private static <T> T choose(Prompt<List<String>> prompt, List<T> options) {
        return prompt.shift(
                k -> options.stream().flatMap(each -> k.resume(each).stream()).toList());
    }

    @Test
    void eachRunKeepsItsOwnPlaceInALoop() {
        assertThat(Control.<List<String>>reset(prompt -> {
                    String word = "";
                    for (List<String> letters : List.of(List.of("a", "b"), List.of("x"), List.of("1", "2"))) {
                        word += choose(prompt, letters);
                    }
                    return List.of(word);
                }))
                .containsExactly("ax1", "ax2", "bx1", "bx2");
    }

    @Test
    void aHandlerMayShiftAndStaysDelimited() {
        assertThat(Control.<String>reset(prompt ->
                        "a" + prompt.<String>shift(k -> "b" + prompt.<String>shift(l -> l.resume(k.resume("c"))))))
                .isEqualTo("bac");
    }

    @Test
    void resetsNest() {
        assertThat(Control.<Integer>reset(outer -> outer.<Integer>shift(k -> k.resume(1) + k.resume(2))
                        * Control.<Integer>reset(inner -> 10 + inner.<Integer>shift(k -> k.resume(k.resume(0))))))
                .isEqualTo(60);
    }

    @Test
    void aPromptDoesNotReachAcrossAnotherReset() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Control.reset(outer -> Control.reset(inner -> outer.shift(k -> 1))))
                .withMessageContaining("another reset");
    }

    private int guarded(Prompt.Handler<Integer, Integer> handler) {
        log.clear();
        return Control.reset(prompt -> {
            try {
                return 12 / prompt.shift(handler);
            } catch (ArithmeticException e) {
                return -1;
            } finally {
                log.add("finally");
            }
        });
    }

    @Test
    void finallyRunsOnceForEachResume() {
        assertThat(guarded(k -> 0)).isZero();
        assertThat(log).isEmpty();
        assertThat(guarded(k -> k.resume(3) + k.resume(0) + k.resumeWithException(new ArithmeticException())))
                .isEqualTo(2);
        assertThat(log).hasSize(3);
    }

    @Test
    void aHandlersFailureLeavesByTheResetAndNotByTheShift() {
        assertThatThrownBy(() -> guarded(k -> {
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        IOException checked = new IOException();
        assertThatThrownBy(() -> guarded(k -> k.resumeWithException(checked)))
                .isInstanceOf(CompletionException.class)
                .hasCause(checked);
    }

    @Test
    void callCCReturnsOrEscapesWithoutRunningFinally() {
        assertThat(Control.<String>reset(prompt -> {
                    String returned = prompt.callCC(k -> "returned");
                    String escaped = prompt.callCC(k -> {
                        try {
                            return "not " + k.<String>jump("escaped");
                        } finally {
                            log.add("finally");
                        }
                    });
                    return returned + " " + escaped;
                }))
                .isEqualTo("returned escaped");
        assertThat(log).isEmpty();
    }

    @Test
    void aJumpReentersWithTheVariablesOfTheCaptureInConstantStack() {
        AtomicReference<Jump<Integer>> again = new AtomicReference<>();
        assertThat(Control.<String>reset(prompt -> {
                    int passes = 0;
                    Integer count = prompt.callCC(k -> {
                        again.set(k);
                        return 0;
                    });
                    passes++;
                    return count < 300_000 ? again.get().jump(count + 1) : count + " " + passes;
                }))
                .isEqualTo("300000 1");
        assertThatIllegalStateException()
                .isThrownBy(() -> Control.reset(other -> again.get().jump(0)));
    }

    @Test
    void aLoopOverAGeneratorIsRefusedOnlyWhenItMustBeCopied() {
        Control.Body<Object> body = prompt -> {
            for (boolean jumps : Generator.<Boolean>of(out -> out.yieldAll(List.of(false, true)))) {
                String result = prompt.callCC(k -> jumps ? k.jump("jumped") : "returned");
                log.add(result);
            }
            return null;
        };
        assertThatIllegalStateException().isThrownBy(() -> Control.reset(body)).withMessageContaining("for-each");
        assertThat(log).containsExactly("returned");
    }

    @Test
    void callCCThrowsACheckedExceptionInPlace() {
        assertThat(Control.<String>reset(prompt -> {
                    try {
                        return prompt.<String, IOException>callCC(k -> {
                            throw new IOException("checked");
                        });
                    } catch (IOException e) {
                        return e.getMessage();
                    }
                }))
                .isEqualTo("checked");
    }
}
