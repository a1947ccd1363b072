package dev.weft.spring.internal.events;

import static java.util.Objects.requireNonNull;

import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.call.SuspendingMethods;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.util.StringUtils;

/**
 * Stands in front of the scheduler of {@code @Scheduled} methods, and gives each suspending one a task of its own. Spring's
 * scheduler has one thread by default, so there a wait would delay every other method.
 */
final class SuspendingSchedules implements TaskScheduler {
    private final TaskScheduler others;
    private final Set<String> suspending;
    private final ApplicationTasks tasks;

    private SuspendingSchedules(TaskScheduler others, Set<String> suspending, ApplicationTasks tasks) {
        this.others = others;
        this.suspending = suspending;
        this.tasks = tasks;
    }

    /** Notes the suspending methods as beans are made, and goes last among those that may set the scheduler. */
    static final class Installer implements BeanPostProcessor, SchedulingConfigurer {
        private final Set<String> suspending = ConcurrentHashMap.newKeySet();
        private final ObjectProvider<ApplicationTasks> tasks;

        Installer(ObjectProvider<ApplicationTasks> tasks) {
            this.tasks = tasks;
        }

        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (SuspendingMethods.mayHaveAny(bean.getClass())) {
                SuspendingMethods.of(bean).stream()
                        .filter(method -> method.getParameterCount() == 0)
                        .forEach(method -> suspending.add(SuspendingMethods.nameOf(method)));
            }
            return bean;
        }

        @Override
        public void configureTasks(ScheduledTaskRegistrar registrar) {
            registrar.setTaskScheduler(
                    new SuspendingSchedules(requireNonNull(registrar.getScheduler()), suspending, tasks.getObject()));
        }
    }

    /** Spring hides the method behind a wrapper, which shows only its name. One that names its scheduler is left to that. */
    private boolean takes(Runnable work) {
        return suspending.contains(work.toString())
                && !(work instanceof SchedulingAwareRunnable aware && StringUtils.hasText(aware.getQualifier()));
    }

    @Override
    public Clock getClock() {
        return others.getClock();
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable work, Trigger trigger) {
        return takes(work) ? new Schedule(work, trigger, getClock(), tasks) : others.schedule(work, trigger);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable work, Instant start) {
        return takes(work) ? repeat(work, start, last -> null) : others.schedule(work, start);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable work, Instant start, Duration period) {
        return takes(work)
                ? repeat(
                        work,
                        start,
                        last -> requireNonNull(last.lastScheduledExecution()).plus(period))
                : others.scheduleAtFixedRate(work, start, period);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable work, Duration period) {
        return takes(work)
                ? scheduleAtFixedRate(work, getClock().instant(), period)
                : others.scheduleAtFixedRate(work, period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable work, Instant start, Duration delay) {
        return takes(work)
                ? repeat(
                        work,
                        start,
                        last -> requireNonNull(last.lastCompletion()).plus(delay))
                : others.scheduleWithFixedDelay(work, start, delay);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable work, Duration delay) {
        return takes(work)
                ? scheduleWithFixedDelay(work, getClock().instant(), delay)
                : others.scheduleWithFixedDelay(work, delay);
    }

    private ScheduledFuture<?> repeat(Runnable work, Instant start, Trigger later) {
        Trigger trigger = last -> last.lastCompletion() == null ? start : later.nextExecution(last);
        return new Schedule(work, trigger, getClock(), tasks);
    }
}
