package dev.weft.spring.internal.events;

import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.call.SuspendingMethods;
import java.lang.reflect.Method;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.EventListenerFactory;
import org.springframework.core.Ordered;
import reactor.core.scheduler.Schedulers;

/**
 * Makes the listeners for suspending {@code @EventListener} methods. Like any other, one runs inside {@code publishEvent}, and
 * so in the publisher's task and transaction. An event loop cannot wait for it, so from there it gets a task of its own.
 */
final class SuspendingListeners implements EventListenerFactory, Ordered {
    private final ObjectProvider<ApplicationTasks> tasks;

    SuspendingListeners(ObjectProvider<ApplicationTasks> tasks) {
        this.tasks = tasks;
    }

    /** It comes after the factory for transactional listeners, and before the default one. */
    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE - 1;
    }

    @Override
    public boolean supportsMethod(Method method) {
        return SuspendingMethods.suspends(method);
    }

    @Override
    public ApplicationListener<?> createApplicationListener(String beanName, Class<?> type, Method method) {
        return new ApplicationListenerMethodAdapter(beanName, type, method) {
            @Override
            public void onApplicationEvent(ApplicationEvent event) {
                if (Schedulers.isInNonBlockingThread()) {
                    tasks.getObject().launch(SuspendingMethods.nameOf(method), () -> processEvent(event));
                } else {
                    processEvent(event);
                }
            }
        };
    }
}
