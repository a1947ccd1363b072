import dev.weft.*;

/** javac's own errors come through, and the checks carry on around them. */
class BrokenSource {
    @Suspends static int pause() { return 1; }

    @Suspends void unknownNames() {
        missing(() -> 1, String::length); // error: cannot find symbol
        Object notFunctional = () -> {}; // error: not a functional interface
        for (Object each : absent) {} // error: cannot find symbol
        try (var resource = nothing) {} // error: cannot find symbol
        pause(1, 2); // error: cannot be applied
        new Unknown() { // error: cannot find symbol
            void inside() {}
        };
    }
}
