package dev.weft.spring.internal.durable;

import dev.weft.durable.Engine;
import dev.weft.durable.RunListener;
import dev.weft.durable.Snapshots;
import dev.weft.spring.Workflows;
import dev.weft.spring.internal.call.ApplicationTasks;
import java.util.List;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/** Makes the engine a worker before the web server starts, and drains it after the server has stopped. */
final class EngineLifecycle implements SmartLifecycle {
    private final Engine engine;
    private final Snapshots snapshots;
    private final ConfigurableListableBeanFactory beans;
    private final ApplicationTasks tasks;
    private volatile boolean running;

    EngineLifecycle(Engine engine, Snapshots snapshots, ConfigurableListableBeanFactory beans, ApplicationTasks tasks) {
        this.engine = engine;
        this.snapshots = snapshots;
        this.beans = beans;
        this.tasks = tasks;
    }

    @Override
    public void start() {
        // These come first, since a lazy one is not a singleton until it is asked for.
        List<Workflows> workflows =
                beans.getBeanProvider(Workflows.class).orderedStream().toList();
        beans.getBeanProvider(RunListener.class).orderedStream().forEach(engine::addListener);
        snapshots.addServices(BeanServices.of(beans));
        workflows.forEach(each -> each.register(engine));
        running = true;
    }

    @Override
    public void stop() {
        stop(() -> {});
    }

    /** Draining is for good, so the engine goes on running in a context that is only stopped. */
    @Override
    public void stop(Runnable whenStopped) {
        if (!tasks.isClosing()) {
            whenStopped.run();
            return;
        }
        running = false;
        tasks.launch("drain the engine", () -> {
            try {
                engine.drain();
            } finally {
                whenStopped.run();
            }
        });
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return ApplicationTasks.PHASE + 1;
    }
}
