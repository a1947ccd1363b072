package dev.weft.internal.channel;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Timer;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.task.Joiner;
import dev.weft.internal.task.TaskJob;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One select that may have to wait.
 *
 * <p>It holds the locks of all its channels while it tries each clause, and then while it queues a waiter for each. So it
 * sees them at one instant, and nobody can choose a clause for it while it is choosing one itself. After that, channels,
 * tasks, the timer and cancellation race to set {@code choice}. The winner alone resumes the job, which then takes back
 * the other waiters.
 */
final class SelectWait extends Wait<@Nullable Void> {
    private static final AtomicIntegerFieldUpdater<SelectWait> CHOICE =
            AtomicIntegerFieldUpdater.newUpdater(SelectWait.class, "choice");
    private static final Comparator<ChannelState> BY_RANK = (one, other) -> Long.compare(one.rank, other.rank);

    private static final int OPEN = -1;
    private static final int WITHDRAWN = -2;

    private final Job job;
    private final SelectClause<?, ?>[] clauses;

    /** The waiter of each clause that has one. */
    private final @Nullable Wait<?>[] waiters;

    /** The index of the clause that took effect, or one of the two constants. */
    private volatile int choice = OPEN;

    /** What the chosen clause came to; only a transfer has anything to say. */
    private Object outcome = this;

    private int fallback = -1;
    private long fallbackNanos;
    private @Nullable Timer timer;

    SelectWait(Job job, SelectClause<?, ?>[] clauses) {
        this.job = job;
        this.clauses = clauses;
        this.waiters = new Wait<?>[clauses.length];
        for (int i = 0; i < clauses.length; i++) {
            if (clauses[i] instanceof SelectClause.Fallback<?, ?> each
                    && (fallback < 0 || each.nanos < fallbackNanos)) {
                fallback = i;
                fallbackNanos = each.nanos;
            }
        }
    }

    /** Returns true if a clause took effect, and false if the job must park on this. */
    boolean chooseOrEnqueue() {
        ChannelState[] channels = new ChannelState[clauses.length];
        int count = listInLockOrder(channels);
        for (int i = 0; i < count; i++) {
            channels[i].lock();
        }
        try {
            if (chooseReady()) {
                return true;
            }
            enqueue();
            return false;
        } finally {
            Job served = null;
            for (int i = 0; i < count; i++) {
                Job each = channels[i].unlock();
                served = each != null ? each : served;
            }
            if (served != null) {
                served.resume();
            }
        }
    }

    /** Puts each channel in the array once, and returns how many there are. */
    private int listInLockOrder(ChannelState[] channels) {
        int named = 0;
        for (SelectClause<?, ?> clause : clauses) {
            if (clause instanceof SelectClause.Transfer<?, ?> transfer) {
                channels[named++] = transfer.channel;
            }
        }
        Arrays.sort(channels, 0, named, BY_RANK);
        int distinct = 0;
        for (int i = 0; i < named; i++) {
            if (distinct == 0 || channels[i] != channels[distinct - 1]) {
                channels[distinct++] = channels[i];
            }
        }
        return distinct;
    }

    private boolean chooseReady() {
        for (int i = 0; i < clauses.length; i++) {
            Object found = clauses[i] instanceof SelectClause.Transfer<?, ?> transfer
                    ? transfer.channel.transfer(transfer.element)
                    : clauses[i].attempt();
            if (found != null) {
                outcome = found;
                return choose(i);
            }
        }
        return fallback >= 0 && fallbackNanos == 0 && choose(fallback);
    }

    /** Allocates first, so that running out of memory leaves no waiter behind. */
    private void enqueue() {
        for (int i = 0; i < clauses.length; i++) {
            if (clauses[i] instanceof SelectClause.Transfer<?, ?> transfer) {
                waiters[i] = new OnChannel(transfer, i);
            } else if (clauses[i] instanceof SelectClause.Await<?, ?> await) {
                waiters[i] = new OnTask(await.task, i);
            }
        }
        for (Wait<?> waiter : waiters) {
            if (waiter instanceof OnChannel onChannel) {
                onChannel.channel.enqueue(onChannel);
            }
        }
    }

    @Override
    public void register(Job selector) {
        for (Wait<?> waiter : waiters) {
            if (waiter != null) {
                waiter.register(job);
            }
        }
        if (fallback >= 0) {
            timer = new Timer(() -> chooseAndResume(fallback));
            job.context.environment().schedule(timer, fallbackNanos);
        }
    }

    private boolean choose(int index) {
        return CHOICE.compareAndSet(this, OPEN, index);
    }

    private void chooseAndResume(int index) {
        if (choose(index)) {
            job.resume();
        }
    }

    @Override
    public boolean withdraw() {
        boolean won = choose(WITHDRAWN);
        if (won) {
            takeBackLosers();
        }
        return won;
    }

    @Override
    protected boolean abandon() {
        boolean served = !choose(WITHDRAWN);
        takeBackLosers();
        return served;
    }

    @Override
    protected @Nullable Void result() {
        takeBackLosers();
        if (waiters[choice] instanceof OnChannel winner) {
            outcome = winner.item();
        }
        return null;
    }

    private void takeBackLosers() {
        for (int i = 0; i < waiters.length; i++) {
            Wait<?> waiter = waiters[i];
            if (waiter != null && i != choice) {
                waiter.withdraw();
            }
        }
        if (timer != null) {
            job.context.environment().cancel(timer);
        }
    }

    @Override
    public boolean isPassive() {
        return timer == null;
    }

    @Override
    public Reach reach(Environment environment) {
        boolean awaitsForeignTask = Arrays.stream(clauses)
                .anyMatch(clause -> clause instanceof SelectClause.Await<?, ?> await
                        && await.task.context.environment() != environment);
        return awaitsForeignTask ? Reach.OUTSIDE : Reach.SHARED;
    }

    SelectClause<?, ?> chosen() {
        return clauses[choice];
    }

    Object outcome() {
        return outcome;
    }

    @Override
    public String toString() {
        return Arrays.stream(clauses)
                .map(Objects::toString)
                .sorted()
                .collect(Collectors.joining(", or ", "a select of ", ""));
    }

    private final class OnChannel extends ChannelWait {
        private final int index;

        OnChannel(SelectClause.Transfer<?, ?> transfer, int index) {
            super(SelectWait.this.job, transfer.channel, transfer.element);
            this.index = index;
        }

        @Override
        boolean claim() {
            return choose(index);
        }

        @Override
        public String toString() {
            return clauses[index].toString();
        }
    }

    private final class OnTask extends Joiner<@Nullable Void> {
        private final TaskJob<?> task;
        private final int index;

        OnTask(TaskJob<?> task, int index) {
            this.task = task;
            this.index = index;
        }

        @Override
        public void register(Job selector) {
            if (!task.addJoiner(this)) {
                fire();
            }
        }

        @Override
        protected void fire() {
            chooseAndResume(index);
        }

        @Override
        public boolean withdraw() {
            return task.removeJoiner(this);
        }

        @Override
        protected Void result() {
            throw new AssertionError("The job waits on the selection");
        }

        @Override
        public String toString() {
            return task.toString();
        }
    }
}
