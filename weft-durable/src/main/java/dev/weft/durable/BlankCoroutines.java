package dev.weft.durable;

import dev.weft.Coroutine;
import dev.weft.DoubleGenerator;
import dev.weft.Generator;
import dev.weft.IntGenerator;
import dev.weft.LongGenerator;
import dev.weft.runtime.Strand;

/** Makes the closed generators and coroutines that a snapshot's frames are restored into. */
final class BlankCoroutines {
    private BlankCoroutines() {}

    /** Throws {@link IllegalArgumentException} if the kind is not the simple name of one of their classes. */
    static Object ofKind(String kind) {
        try (AutoCloseable blank = switch (kind) {
            case "Generator" -> Generator.of(out -> {});
            case "IntGenerator" -> IntGenerator.of(out -> {});
            case "LongGenerator" -> LongGenerator.of(out -> {});
            case "DoubleGenerator" -> DoubleGenerator.of(out -> {});
            case "Coroutine" -> Coroutine.of((self, first) -> first);
            default -> throw new IllegalArgumentException("it holds a " + kind + ", not a generator or coroutine");
        }) {
            return blank;
        } catch (Exception unchecked) {
            throw Strand.<RuntimeException>rethrow(unchecked);
        }
    }
}
