package dev.weft.integration.tools;

import static net.bytebuddy.matcher.ElementMatchers.isAnnotatedWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Advised;
import dev.weft.Dispatchers;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.loading.ClassReloadingStrategy;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Advice that an agent puts into a method sees the method's real outcome, on the thread where it began. */
class AdviceTest {
    static final List<String> LOG = new CopyOnWriteArrayList<>();

    static class Service {
        @Advised
        @Suspends
        int virtual(int n) {
            return hidden(n) + Other.shared(n) + (n > 1 ? virtual(n - 1) : 0);
        }

        @Advised
        @Suspends
        private int hidden(int n) {
            Weft.sleep(Duration.ofMillis(1));
            return 10 * n;
        }

        @Advised
        @Suspends
        void fail() throws IOException {
            Weft.sleep(Duration.ofMillis(1));
            throw new IOException("late");
        }
    }

    interface Other {
        @Advised
        @Suspends
        static int shared(int n) {
            Weft.sleep(Duration.ofMillis(1));
            return 100 * n;
        }
    }

    static class Span {
        @Advice.OnMethodEnter
        static Thread enter() {
            return Thread.currentThread();
        }

        @Advice.OnMethodExit(onThrowable = Throwable.class)
        static void exit(
                @Advice.Enter Thread entered,
                @Advice.Origin("#m") String name,
                @Advice.Return(typing = Assigner.Typing.DYNAMIC) Object result,
                @Advice.Thrown Throwable thrown) {
            LOG.add(name + " " + (thrown == null ? result : thrown.getMessage())
                    + (entered == Thread.currentThread() ? "" : " elsewhere"));
        }
    }

    @BeforeAll
    static void advise() {
        ByteBuddyAgent.install();
        for (Class<?> type : List.of(Service.class, Other.class)) {
            new ByteBuddy()
                    .redefine(type)
                    .visit(Advice.to(Span.class).on(isAnnotatedWith(Advised.class)))
                    .make()
                    .load(type.getClassLoader(), ClassReloadingStrategy.fromInstalledAgent());
        }
    }

    @BeforeEach
    void clear() {
        LOG.clear();
    }

    @Test
    void everyKindOfCallPassesThroughTheAdviceOnce() {
        assertThat(Weft.call(() -> new Service().virtual(2))).isEqualTo(330);

        assertThat(LOG)
                .containsExactly("hidden 20", "shared 200", "hidden 10", "shared 100", "virtual 110", "virtual 330");
    }

    @Test
    void theAdviceSeesAFailureThatFollowsAWait() {
        assertThatThrownBy(() -> Weft.run(scope -> new Service().fail())).isInstanceOf(IOException.class);

        assertThat(LOG).containsExactly("fail late");
    }

    @Test
    void whereNoThreadCanBeKeptTheErrorNamesTheMethod() {
        try (var single = Dispatchers.single("advice")) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Weft.call(() -> Weft.on(single, () -> Other.shared(1))))
                    .withMessageContaining("AdviceTest$Other.shared, marked @Advised");
        }
    }

    @Test
    void aUsersOwnAnnotationCanBeListed(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path source = work.write("Own.java", """
                import dev.weft.*;

                public class Own {
                    @interface Timed {}

                    @Timed @Suspends static void emit(Generator.Out<String> out) { out.yield("unlisted"); }

                    public static void main(String[] args) { System.out.println(Generator.<String>of(out -> emit(out)).next()); }
                }
                """);
        work.compile("plugin", "-Xplugin:Weft advised=a.B,Own$Timed output=" + work.resolve("plugin"), source)
                .output();

        assertThat(work.java("-cp", Workspace.path("plugin", Workspace.CORE), "Own")
                        .err())
                .contains("Cannot yield through Own.emit, marked @Own$Timed", "Take that annotation off");
    }
}
