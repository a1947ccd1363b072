import dev.weft.*;
import java.util.List;
import java.util.function.Supplier;

class PlainCallers {
    @Suspends static int pause() { return 1; }

    void plain() {
        pause(); // error: PlainCallers.pause suspends, but plain is a plain method. Mark plain @Suspends, or @Blocking
    }

    void fromLibrary(Generator.Out<String> out) {
        out.yield("a"); // error: Out.yield suspends, but fromLibrary is a plain method
    }

    @Override public int hashCode() {
        return pause(); // error: hashCode cannot, because it overrides the plain method Object.hashCode. Mark hashCode @Blocking
    }

    @Suspends void lambdas(List<String> names, Generator.Out<String> out) {
        names.spliterator().forEachRemaining(out::yield); // error: this method reference implements Consumer, whose method is plain
        names.spliterator().tryAdvance(name -> {
            out.yield(name); // error: this lambda implements Consumer, whose method is plain
        });
        Supplier<Integer> later = PlainCallers::pause; // error: this method reference implements Supplier
        Object both = (Runnable & java.io.Serializable) () -> pause(); // error: this lambda implements an interface, whose method is plain
    }

    @Suspends void innerClasses() {
        class Local {
            void work() {
                pause(); // error: work is a plain method
            }
        }
        new Runnable() {
            @Override public void run() {
                pause(); // error: run cannot, because it overrides the plain method Runnable.run
            }
        };
    }

    static void take(@Blocking Runnable blocking, Runnable plain) {}

    static void takeValue(@Blocking Object value) {}

    void parameters() {
        take(() -> pause(),
                () -> pause()); // error: this lambda implements Runnable
        takeValue(pause()); // error: parameters is a plain method
    }

    interface Source<T> {
        @Suspends T next(T after);
    }

    static class Names implements Source<String> {
        @Override public String next(String after) { return after; }
    }

    void inheritedMark(Names names) {
        names.next("a"); // error: Names.next suspends, but inheritedMark is a plain method
    }
}

class SecondInFile {
    int value() {
        return PlainCallers.pause(); // error: value is a plain method
    }
}
