package dev.weft;

import dev.weft.internal.job.ParkingRace;
import dev.weft.internal.pool.HandOffRace;
import dev.weft.internal.task.TaskJob;
import dev.weft.sync.Latch;
import dev.weft.sync.Mutex;
import dev.weft.sync.ReadWriteMutex;
import dev.weft.sync.Semaphore;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Explores interleavings, and compares the results with sequential models. */
public class LincheckTest {
    /** Lincheck's threads spin for their turns, so on busy cores a run of ten seconds can take minutes. */
    private static final int PATIENCE_SECONDS = 300;

    static {
        // It warns of every lambda and record that it meets.
        System.setProperty("lincheck.logLevel", "ERROR");
    }

    /** What an operation does while its task waits. */
    private static volatile Runnable meanwhile = Thread::onSpinWait;

    /**
     * Makes every operation wait and resume many times, since two things must not happen under Lincheck:
     *
     * <ul>
     *   <li>A method's first resumptions go through a method handle. Lincheck does not look into those, so it would try no
     *       switches there, and would not replace identity hash codes there as it does elsewhere.
     *   <li>The first scope starts the timers' thread. Lincheck would take it over, and wait for it to end.
     * </ul>
     */
    @BeforeAll
    static void rehearse() {
        for (int i = 0; i < 100; i++) {
            Channels channels = new Channels();
            channels.receive();
            channels.select();
            channels.send(1);
            channels.send(2);
            for (Consumer<Locks> operation :
                    List.<Consumer<Locks>>of(Locks::underMutex, Locks::underPermit, Locks::write, Locks::read)) {
                Locks locks = new Locks();
                meanwhile = locks.holdAll()::cancel;
                locks.giveUp();
                operation.accept(locks);
            }
        }
        meanwhile = Thread::onSpinWait;
    }

    @Test
    @Timeout(PATIENCE_SECONDS)
    void parkingEndsAWaitExactlyOnce() {
        explore(40, Set.of("resumed"), List.of(ParkingRace::suspend, ParkingRace::deliver));
        explore(40, Set.of("cancelled"), List.of(ParkingRace::suspend, ParkingRace::cancel));
        exploreAllThree(200);
    }

    @Test
    @Timeout(PATIENCE_SECONDS)
    void channelsAndSelect() {
        check(Channels.class, ChannelsModel.class, 4, 25);
    }

    @Test
    @Timeout(PATIENCE_SECONDS)
    void locks() {
        check(Locks.class, LocksModel.class, 4, 25);
    }

    @Test
    @Timeout(PATIENCE_SECONDS)
    void handOffLosesNoTaskAndNoWorker() {
        exploreHandOff(60, HandOffRace.SCENARIOS.get(0));
    }

    @Test
    @Tag("stress")
    void handOffAtLength() {
        HandOffRace.SCENARIOS.forEach(actors -> exploreHandOff(1_000, actors));
    }

    @Test
    @Tag("stress")
    void parkingAtLength() {
        exploreAllThree(50_000);
    }

    @Test
    @Tag("stress")
    void channelsAtLength() {
        check(Channels.class, ChannelsModel.class, 20, 250);
    }

    @Test
    @Tag("stress")
    void locksAtLength() {
        check(Locks.class, LocksModel.class, 20, 250);
    }

    private static void exploreAllThree(int runs) {
        explore(
                runs,
                Set.of("resumed", "cancelled"),
                List.of(ParkingRace::suspend, ParkingRace::deliver, ParkingRace::cancel));
    }

    private static void explore(int runs, Set<String> allowed, List<Consumer<ParkingRace>> actors) {
        explore(runs, ParkingRace::new, actors, race -> allowed.contains(race.ending()) ? null : race.ending());
    }

    private static void exploreHandOff(int runs, List<Consumer<HandOffRace>> actors) {
        explore(runs, HandOffRace::new, actors, HandOffRace::fault);
    }

    /** Runs the actors at once on a new subject. Afterwards {@code fault} says what is wrong with it, or returns null. */
    private static <T> void explore(
            int runs, Supplier<T> subject, List<Consumer<T>> actors, Function<T, String> fault) {
        Lincheck.runConcurrentTest(runs, () -> {
            T race = subject.get();
            Thread[] threads = new Thread[actors.size()];
            for (int i = 0; i < threads.length; i++) {
                var actor = actors.get(i);
                threads[i] = new Thread(() -> actor.accept(race));
                threads[i].start();
            }
            for (Thread thread : threads) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
            String found = fault.apply(race);
            if (found != null) {
                throw new AssertionError(found);
            }
        });
    }

    private static void check(Class<?> subject, Class<?> model, int scenarios, int interleavings) {
        new ModelCheckingOptions()
                .iterations(scenarios)
                .invocationsPerIteration(interleavings)
                .loopBound(1_000) // A lock's back-off is up to 256 pauses, which the default takes for a livelock.
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(1)
                .actorsAfter(2)
                .sequentialSpecification(model)
                .check(subject);
    }

    /** Runs the body as a task on the calling thread; if told to, cancels it as soon as it waits. */
    private static Object run(boolean cancel, SuspendingSupplier<Object, RuntimeException> body) {
        Scope scope = Scope.open(Runnable::run, failure -> {});
        Task<Object> task = scope.async(() -> {
            try {
                return body.get();
            } catch (Cancelled e) {
                return "would wait";
            } catch (ChannelClosedException e) {
                return "closed";
            }
        });
        if (cancel) {
            task.cancel();
        }
        while (!task.isDone()) {
            meanwhile.run();
        }
        // A scope that never ends is swept away once it is collected, at a time that Lincheck cannot repeat.
        scope.state.seal();
        return ((TaskJob<Object>) task).outcome(null);
    }

    /** A wait that is cancelled at once must act as an attempt that does not wait. */
    public static class Channels {
        private final Channel<Integer> a = Channel.buffered(1);
        private final Channel<Integer> b = Channel.conflated();

        @Operation
        public Object send(int element) {
            return run(true, () -> {
                a.send(element);
                return "sent";
            });
        }

        @Operation
        public Object receive() {
            return run(true, () -> a.receive());
        }

        @Operation
        public Object conflate(int element) {
            return b.trySend(element);
        }

        @Operation
        public Object select() {
            return run(true, () -> Select.inOrder(a.onReceive(v -> "a" + v), b.onReceive(v -> "b" + v)));
        }

        @Operation
        public boolean close() {
            return a.close();
        }
    }

    public static class ChannelsModel {
        private final ArrayDeque<Integer> a = new ArrayDeque<>();
        private final ArrayDeque<Integer> b = new ArrayDeque<>();
        private boolean closed;

        public Object send(int element) {
            return closed ? "closed" : a.isEmpty() && a.add(element) ? "sent" : "would wait";
        }

        public Object receive() {
            return !a.isEmpty() ? a.remove() : closed ? "closed" : "would wait";
        }

        public Object conflate(int element) {
            b.clear();
            b.add(element);
            return SendResult.SENT;
        }

        public Object select() {
            return !a.isEmpty() ? "a" + a.remove() : closed ? "closed" : b.isEmpty() ? "would wait" : "b" + b.remove();
        }

        public boolean close() {
            boolean first = !closed;
            closed = true;
            return first;
        }
    }

    /** Counters that only the locks make atomic, and waits that give up and must leave the locks usable. */
    public static class Locks {
        private final Mutex mutex = new Mutex();
        private final Semaphore semaphore = new Semaphore(1);
        private final ReadWriteMutex readWrite = new ReadWriteMutex();
        private final AtomicInteger[] counters = {new AtomicInteger(), new AtomicInteger(), new AtomicInteger()};

        Task<?> holdAll() {
            Scope scope = Scope.open(Runnable::run, failure -> {});
            Task<?> holder = scope.launch(() -> mutex.withLock(
                    () -> semaphore.withPermit(() -> readWrite.withWriteLock(() -> new Latch(1).await()))));
            scope.state.seal();
            return holder;
        }

        private int bump(int index) {
            int seen = counters[index].get();
            counters[index].set(-1);
            counters[index].set(seen + 1);
            return seen;
        }

        @Operation
        public Object underMutex() {
            return run(false, () -> mutex.withLock(() -> bump(0)));
        }

        @Operation
        public Object underPermit() {
            return run(false, () -> semaphore.withPermit(() -> bump(1)));
        }

        @Operation
        public Object write() {
            return run(false, () -> readWrite.withWriteLock(() -> bump(2)));
        }

        @Operation
        public Object read() {
            return run(false, () -> readWrite.withReadLock(() -> counters[2].get()));
        }

        @Operation
        public void giveUp() {
            run(true, () -> mutex.withLock(() -> 0));
            run(true, () -> semaphore.withPermit(() -> 0));
            run(true, () -> readWrite.withWriteLock(() -> 0));
        }
    }

    public static class LocksModel {
        private final int[] counters = new int[3];

        public Object underMutex() {
            return counters[0]++;
        }

        public Object underPermit() {
            return counters[1]++;
        }

        public Object write() {
            return counters[2]++;
        }

        public Object read() {
            return counters[2];
        }

        public void giveUp() {}
    }
}
