package dev.weft.test.internal.engine;

import dev.weft.Task;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.PromiseWatcher;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Timer;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.simulation.SimulationAccess;
import dev.weft.test.internal.threads.ForeignThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The environment of one simulation. It only takes note of work and timers; a {@link SimulationLoop} runs them.
 *
 * <p>Outside threads call in too, so this object's monitor guards all state, here and in the parts. No user's code runs
 * under it. What those threads bring waits in {@code arrivals} until the simulation is idle, so that the schedule depends
 * as little as it can on how fast they were.
 */
public final class SimulatedEnvironment extends Environment implements PromiseWatcher, ForeignThreads.Owner {

    final ReadySteps readySteps;
    final VirtualTime time;
    final WaitTracker waits = new WaitTracker();
    private final ForeignThreads foreignThreads;
    final Queue<Runnable> arrivals = new ArrayDeque<>();
    final Map<Thread, OffThreadTurn> offThreadTurns = new LinkedHashMap<>();
    final List<Throwable> uncaught = new ArrayList<>();

    /** The off-thread turn that the simulation's thread is standing still for. */
    @Nullable
    OffThreadTurn accompanied;

    /** Whether the simulation's thread has been interrupted. */
    boolean interrupted;

    /** Runs the simulation until a condition holds, or until the simulation is over. */
    final Consumer<BooleanSupplier> loop;

    /** The turn that is on the simulation's own thread, if any. Only that thread touches it. */
    private @Nullable Turn onItsThread;

    /** Whether the simulation's thread was unparked before it had parked. */
    private boolean permit;

    private final Thread thread = Thread.currentThread();
    private final IdentityHashMap<Executor, SimulatedDispatcher> dispatchers = new IdentityHashMap<>(4);
    private final SplittableRandom random;
    private volatile boolean ended;

    SimulatedEnvironment(long seed, Instant start, Class<?> test, Consumer<BooleanSupplier> loop) {
        this.loop = loop;
        foreignThreads = new ForeignThreads(test);
        random = new SplittableRandom(seed);
        readySteps = new ReadySteps(random);
        time = new VirtualTime(start);
    }

    @Override
    public ForeignThreads foreignThreads() {
        return foreignThreads;
    }

    /** The virtual time that has passed. */
    public Duration elapsed() {
        return time.elapsed();
    }

    @Override
    public Instant now() {
        return time.now();
    }

    @Override
    public long nanoTime() {
        return time.nanoTime();
    }

    @Override
    public synchronized void schedule(Timer timer, long delayNanos) {
        time.schedule(timer, delayNanos);
    }

    @Override
    public synchronized boolean cancel(Timer timer) {
        return time.claim(timer);
    }

    /** Each timer that comes due is a step of its own, so a task that one wakes may run before the next, or cancel it. */
    void advance(Instant target) {
        time.advance(
                target,
                timer -> readySteps.add(() -> {
                    if (cancel(timer)) {
                        Uncaught.run(() -> SimulationAccess.runNonBlocking(timer.action));
                    }
                }));
    }

    @Override
    public synchronized SimulatedDispatcher resolve(Executor dispatcher) {
        SimulatedDispatcher simulated =
                dispatcher instanceof SimulatedDispatcher own && own.isIn(this) ? own : dispatchers.get(dispatcher);
        if (simulated == null) {
            simulated = new SimulatedDispatcher(this, dispatcher);
            dispatchers.put(dispatcher, simulated);
        }
        return simulated;
    }

    @Override
    public Executor unresolve(Executor resolved) {
        return ((SimulatedDispatcher) resolved).dispatcher;
    }

    synchronized void submit(Turn turn) {
        if (turn.work() instanceof Task<?> task) {
            waits.queue(task);
        }
        arrive(() -> turn.simulated().admit(turn));
    }

    /** Runs a turn on the simulation's own thread. */
    void runHere(Turn turn) {
        onItsThread = turn;
        Uncaught.run(turn::perform);
        onItsThread = null;
        finish(turn);
    }

    synchronized boolean hasKeptThreads() {
        return !offThreadTurns.isEmpty() && offThreadTurns.values().stream().anyMatch(OffThreadTurn::isKept);
    }

    boolean takePermit() {
        boolean had = permit;
        permit = false;
        return had;
    }

    boolean isOnItsThread() {
        return Thread.currentThread() == thread;
    }

    void arrive(Runnable admission) {
        if (isInStep()) {
            admission.run();
        } else {
            arrivals.add(admission);
            notifyAll();
        }
    }

    /**
     * Whether the calling thread is doing the step that the simulation chose. A thread that is in this environment and
     * has no off-thread turn is a fiber's, which runs in its resumer's place.
     */
    private boolean isInStep() {
        if (isOnItsThread()) {
            return true;
        }
        OffThreadTurn offThreadTurn = offThreadTurns.get(Thread.currentThread());
        return offThreadTurn != null ? offThreadTurn == accompanied : Environment.current() == this;
    }

    @Override
    public synchronized void waits(Object promise, @Nullable Object wait) {
        waits.awaitAsPromise(promise, wait == null ? Reach.INSIDE : SimulationAccess.reach(wait, this));
    }

    void makeReady(Runnable step) {
        readySteps.add(step);
    }

    synchronized void finish(Turn turn) {
        turn.simulated().release();
        if (turn.work() instanceof Task<?> task && waits.dequeue(task)) {
            if (task.isDone()) {
                waits.remove(task);
            } else {
                waits.await(task, SimulationAccess.reach(task, this));
            }
        }
    }

    /** Lets other threads in. Only the simulation's thread calls it. */
    void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException interrupt) {
            interrupted = true;
        }
    }

    /** Mostly one, so that any operation may be the last of its turn; sometimes more, as it may equally not be. */
    @Override
    public synchronized byte budget() {
        return (byte) (random.nextInt(4) > 0 ? 1 : 2 + random.nextInt(4));
    }

    @Override
    public synchronized int random(int bound) {
        return random.nextInt(bound);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> newFuture() {
        return new SimulatedFuture<>(this);
    }

    @Override
    public void park(Object wait) {
        OffThreadTurn offThreadTurn;
        synchronized (this) {
            offThreadTurn = ended ? null : offThreadTurns.get(Thread.currentThread());
        }
        if (offThreadTurn != null) {
            offThreadTurn.park(wait);
        } else if (isOnItsThread() && onItsThread != null) {
            OffThreadTurn.parkHere(this, onItsThread, wait);
        } else if (!SimulationAccess.isYield(wait)) {
            super.park(wait);
        }
    }

    @Override
    public synchronized void unpark(Thread parked) {
        OffThreadTurn offThreadTurn = ended ? null : offThreadTurns.get(parked);
        if (offThreadTurn != null) {
            offThreadTurn.unpark();
        } else {
            permit |= parked == thread;
            super.unpark(parked);
        }
    }

    /** Under the lock, or the target could notice first, and wake as if from outside. */
    @Override
    public synchronized void interrupt(Thread target) {
        OffThreadTurn offThreadTurn = ended ? null : offThreadTurns.get(target);
        if (offThreadTurn != null) {
            offThreadTurn.interrupt();
        } else {
            target.interrupt();
        }
    }

    @Override
    public void uncaught(Throwable failure) {
        synchronized (this) {
            if (!ended) {
                uncaught.add(failure);
                return;
            }
        }
        super.uncaught(failure);
    }

    synchronized void end() {
        ended = true;
        if (!offThreadTurns.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }
}
