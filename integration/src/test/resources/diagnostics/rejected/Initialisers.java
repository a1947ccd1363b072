import dev.weft.*;

class Initialisers {
    @Suspends static int pause() { return 1; }

    static int shared = pause(); // error: not allowed in an initialiser. Move the call to a @Suspends method, or mark the class @Blocking
    int own = pause(); // error: not allowed in an initialiser

    static {
        pause(); // error: not allowed in an initialiser
    }

    {
        pause(); // error: not allowed in an initialiser
    }

    Initialisers(int value) {
        pause(); // error: not allowed in a constructor. Move the call to a static @Suspends factory method
    }

    Initialisers() {
        this(pause()); // error: not allowed in a constructor
    }

    record Compact(int value) {
        Compact {
            value = pause(); // error: not allowed in a constructor
        }
    }

    enum Constants {
        ONE(pause()); // error: not allowed in an initialiser

        Constants(int value) {}
    }

    @Suspends void anonymous() {
        new Object() {
            int field = pause(); // error: not allowed in an initialiser
        };
    }
}
