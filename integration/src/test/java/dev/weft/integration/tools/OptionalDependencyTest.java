package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class works as it does in plain Java when a method that nobody calls names a type that is absent. */
class OptionalDependencyTest {
    @Test
    void suspendingDeepAndDurableMethodsAllRun(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path app = work.write("App.java", """
                import dev.weft.*;
                import dev.weft.control.Deep;
                import dev.weft.durable.*;

                public class App {
                    static class Base {
                        void optional(Absent absent) {}
                        @Suspends String say(Generator.Out<String> out) { out.yield("said"); return "result"; }
                        @Deep int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
                    }
                    static class Heir extends Base { Absent[] more() { return null; } }
                    static class Adapter extends Absent {}
                    static class Unlinkable { void run() { try { main(null); } catch (Absent e) {} } }

                    static Adapter optional() { return null; }
                    @Durable @Suspends static void count(Generator.Out<Integer> out) { for (int n = 1; ; n++) out.yield(n); }

                    public static void main(String[] args) {
                        System.out.println(Generator.<String>of(out -> out.yield(new Heir().say(out))).stream().toList());
                        System.out.println(new Heir().depth(100_000));

                        Snapshots snapshots = Snapshots.builder().allow(App.class).build();
                        Generator<Integer> numbers = Generator.of(out -> count(out));
                        numbers.next();
                        Generator<Integer> loaded = snapshots.load(snapshots.save(numbers));
                        System.out.println(loaded.next());

                        try {
                            Generator.<String>of(out -> out.yield(Factory.make().say(out))).next();
                        } catch (IllegalStateException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
                class Absent extends RuntimeException {}
                """);
        Path plain = work.write("Factory.java", """
                class Factory extends App.Base {
                    static App.Base make() { return new Factory(); }
                    void optional(Absent absent) {}
                    @Override String say(dev.weft.Generator.Out<String> out) { return super.say(out) + "!"; }
                }
                """);
        String classPath = path(work.resolve("out"), Workspace.TEST_CLASS_PATH);
        work.compile("out", "-cp", classPath, app, plain).output();
        work.compilePlain("out", "-cp", classPath, plain).output();
        Files.delete(work.resolve("out/Absent.class"));

        assertThat(work.java("-cp", classPath, "App").output())
                .startsWith("[said, result]\n100000\n2\nCannot yield through Factory.say");
    }
}
