package dev.weft.test;

import dev.weft.Task;
import dev.weft.internal.Backstage;
import dev.weft.internal.Backstage.Reach;
import dev.weft.internal.Environment;
import dev.weft.internal.PromiseWatcher;
import dev.weft.internal.Timer;
import dev.weft.internal.Uncaught;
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
import org.jspecify.annotations.Nullable;

/**
 * The environment of one simulation. It only takes note of work and timers; a {@link Driver} runs them.
 *
 * <p>Outside threads call in too, so this object's monitor guards all state, here and in the parts. No user's code runs
 * under it. What those threads bring waits in {@code arrivals} until the simulation is idle, so that the schedule depends
 * as little as it can on how fast they were.
 */
final class World extends Environment implements PromiseWatcher {
    static final Backstage BACKSTAGE = Backstage.open();

    final Agenda agenda;
    final Timeline timeline;
    final Roster roster = new Roster();
    final Outsiders outsiders;
    final Queue<Runnable> arrivals = new ArrayDeque<>();
    final Map<Thread, Excursion> excursions = new LinkedHashMap<>();
    final List<Throwable> uncaught = new ArrayList<>();

    /** The excursion that the simulation's thread is standing still for. */
    @Nullable
    Excursion accompanied;

    /** Whether the simulation's thread has been interrupted. */
    boolean interrupted;

    private final Thread thread = Thread.currentThread();
    private final IdentityHashMap<Executor, Lane> lanes = new IdentityHashMap<>(4);
    private final SplittableRandom random;
    private volatile boolean ended;

    World(long seed, Instant start, Class<?> test) {
        outsiders = new Outsiders(test);
        random = new SplittableRandom(seed);
        agenda = new Agenda(random);
        timeline = new Timeline(start);
    }

    @Override
    public Instant now() {
        return timeline.now();
    }

    @Override
    public long nanoTime() {
        return timeline.nanoTime();
    }

    @Override
    public synchronized void schedule(Timer timer, long delayNanos) {
        timeline.schedule(timer, delayNanos);
    }

    @Override
    public synchronized boolean cancel(Timer timer) {
        return timeline.claim(timer);
    }

    /** Each timer that comes due is a step of its own, so a task that one wakes may run before the next, or cancel it. */
    void advance(Instant target) {
        timeline.advance(
                target,
                timer -> agenda.add(() -> {
                    if (cancel(timer)) {
                        Uncaught.run(() -> BACKSTAGE.runNonBlocking(timer.action));
                    }
                }));
    }

    @Override
    public synchronized Lane resolve(Executor dispatcher) {
        Lane lane = dispatcher instanceof Lane own && own.isIn(this) ? own : lanes.get(dispatcher);
        if (lane == null) {
            lane = new Lane(this, dispatcher);
            lanes.put(dispatcher, lane);
        }
        return lane;
    }

    @Override
    public Executor unresolve(Executor resolved) {
        return ((Lane) resolved).dispatcher;
    }

    synchronized void submit(Turn turn) {
        if (turn.work() instanceof Task<?> task) {
            roster.queue(task);
        }
        arrive(() -> turn.lane().admit(turn));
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

    /** A thread that is in this world and on no excursion is a fiber's, which runs in its resumer's place. */
    private boolean isInStep() {
        if (isOnItsThread()) {
            return true;
        }
        Excursion excursion = excursions.get(Thread.currentThread());
        return excursion != null ? excursion == accompanied : BACKSTAGE.environment() == this;
    }

    @Override
    public synchronized void waits(Object promise, @Nullable Object wait) {
        roster.awaitAsPromise(promise, wait == null ? Reach.INSIDE : BACKSTAGE.reach(wait, this));
    }

    void makeReady(Runnable step) {
        agenda.add(step);
    }

    synchronized void finish(Turn turn) {
        turn.lane().release();
        if (turn.work() instanceof Task<?> task && roster.dequeue(task)) {
            if (task.isDone()) {
                roster.remove(task);
            } else {
                roster.await(task, BACKSTAGE.reach(task, this));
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
        Excursion excursion;
        synchronized (this) {
            excursion = ended ? null : excursions.get(Thread.currentThread());
        }
        if (excursion != null) {
            excursion.park(wait);
        } else {
            super.park(wait);
        }
    }

    @Override
    public synchronized void unpark(Thread parked) {
        Excursion excursion = ended ? null : excursions.get(parked);
        if (excursion != null) {
            excursion.unpark();
        } else {
            super.unpark(parked);
        }
    }

    /** Under the lock, or the target could notice first, and wake as if from outside. */
    @Override
    public synchronized void interrupt(Thread target) {
        target.interrupt();
        unpark(target);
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
        if (!excursions.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }
}
