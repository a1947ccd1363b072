import dev.weft.*;
import java.util.List;

public class BlockingCode {
    @Suspends static void pause() {}

    @Blocking BlockingCode() { pause(); }

    @Blocking synchronized void method(List<String> names) {
        names.forEach(name -> pause());
        Runnable reference = BlockingCode::pause;
        class Local {
            { pause(); }
        }
        synchronized (names) { pause(); }
    }

    @Blocking static class Whole {
        static { pause(); }

        static class Nested {
            void plain() { pause(); }
        }

        @Suspends void stillSuspends() { pause(); }
    }

    static class Job {
        Job(@Blocking Runnable body) {}
    }

    static void later(int delay, @Blocking Runnable... bodies) {}

    static void parameters(boolean flag, List<String> names) {
        later(1, () -> pause(), BlockingCode::pause, (Runnable) (() -> names.forEach(name -> pause())));
        later(1, flag ? () -> pause() : BlockingCode::pause);
        later(1, new Runnable() {
            @Override public void run() { pause(); }
        });
        new Job(() -> pause());
    }

    public static void main(String[] args) {
        new BlockingCode().method(List.of("a"));
        // A suspending lambda suspends, although it stands in blocking code.
        later(1, () -> Generator.of(out -> out.yield(1)));
        System.out.println(first());
    }

    @Blocking static String first() {
        try (Generator<String> words = Generator.of(out -> {
            out.yield("ok");
            throw new AssertionError("ran ahead");
        })) {
            return words.next();
        }
    }
}
