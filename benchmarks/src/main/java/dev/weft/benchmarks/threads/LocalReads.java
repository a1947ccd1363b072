package dev.weft.benchmarks.threads;

import dev.weft.CoroutineLocal;
import dev.weft.Dispatchers;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinLocals;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import java.util.List;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/** One read of a local, of four that are bound. Each is read in turn. */
@OperationsPerInvocation(4 * LocalReads.ROUNDS)
public class LocalReads extends Row {
    static final int ROUNDS = 250_000;

    private static final CoroutineLocal<String> A = CoroutineLocal.create();
    private static final CoroutineLocal<String> B = CoroutineLocal.create();
    private static final CoroutineLocal<String> C = CoroutineLocal.create();
    private static final CoroutineLocal<String> D = CoroutineLocal.create();

    private static final ThreadLocal<String> THREAD_A = new ThreadLocal<>();
    private static final ThreadLocal<String> THREAD_B = new ThreadLocal<>();
    private static final ThreadLocal<String> THREAD_C = new ThreadLocal<>();
    private static final ThreadLocal<String> THREAD_D = new ThreadLocal<>();

    /** Each read is followed by a volatile one, so that the JIT cannot move it out of the loop. */
    private volatile int fence;

    /** A real program has read other locals, on other kinds of thread. */
    @Setup
    public void readOthers() {
        for (Executor dispatcher : List.of(Dispatchers.cpu(), Dispatchers.io(), (Executor) Runnable::run)) {
            CoroutineLocal<String> other = CoroutineLocal.create();
            CoroutineLocal<String> mirrored = CoroutineLocal.mirroring(new ThreadLocal<String>());
            Weft.run(
                    dispatcher,
                    scope -> other.with(
                            "other",
                            () -> mirrored.with("mirrored", () -> {
                                for (int n = 0; n < 20_000; n++) {
                                    expect(13, (other.get() + mirrored.get()).length() + (A.get() == null ? 0 : 1));
                                }
                            })));
        }
    }

    @Benchmark
    @Goal("Reading a coroutine-local, of four")
    public long weft() {
        return Weft.call(() -> A.with("a", () -> B.with("b", () -> C.with("c", () -> D.with("d", this::readAll)))));
    }

    @Suspends
    @SuppressWarnings("NullAway") // All four are bound, and a check would be timed too.
    private long readAll() {
        long length = 0;
        for (int n = 0; n < ROUNDS; n++) {
            length += A.get().length() + fence + B.get().length() + fence;
            length += C.get().length() + fence + D.get().length() + fence;
        }
        return expect(4 * ROUNDS, length);
    }

    @Benchmark
    public long kotlin() {
        return expect(4 * ROUNDS, KotlinLocals.readFour(ROUNDS));
    }

    @Benchmark
    @OnVirtualThreads
    public void threadLocal() throws Exception {
        VirtualThreads.runAll(1, () -> {
            List.of(THREAD_A, THREAD_B, THREAD_C, THREAD_D).forEach(local -> local.set("x"));
            long length = 0;
            for (int n = 0; n < ROUNDS; n++) {
                length += THREAD_A.get().length() + fence + THREAD_B.get().length() + fence;
                length += THREAD_C.get().length() + fence + THREAD_D.get().length() + fence;
            }
            expect(4 * ROUNDS, length);
        });
    }

    @Benchmark
    @OnVirtualThreads
    public void scopedValue() throws Exception {
        VirtualThreads.runAll(1, () -> Scoped.bindAndRead(this));
    }

    /** Apart, so that the row loads on a JDK without scoped values. */
    private static final class Scoped {
        static final ScopedValue<String> A = ScopedValue.newInstance();
        static final ScopedValue<String> B = ScopedValue.newInstance();
        static final ScopedValue<String> C = ScopedValue.newInstance();
        static final ScopedValue<String> D = ScopedValue.newInstance();

        static void bindAndRead(LocalReads row) {
            ScopedValue.where(A, "a").where(B, "b").where(C, "c").where(D, "d").run(() -> {
                long length = 0;
                for (int n = 0; n < ROUNDS; n++) {
                    length += A.get().length() + row.fence + B.get().length() + row.fence;
                    length += C.get().length() + row.fence + D.get().length() + row.fence;
                }
                expect(4 * ROUNDS, length);
            });
        }
    }
}
