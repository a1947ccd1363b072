package dev.weft.spring.internal.events;

import dev.weft.spring.internal.call.ApplicationTasks;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Lets scheduled methods and event listeners suspend. */
@AutoConfiguration
public final class WeftEventsAutoConfiguration {
    @Bean
    static SuspendingListeners weftEventListenerFactory(ObjectProvider<ApplicationTasks> tasks) {
        return new SuspendingListeners(tasks);
    }

    @Bean
    static SuspendingSchedules.Installer weftSchedules(ObjectProvider<ApplicationTasks> tasks) {
        return new SuspendingSchedules.Installer(tasks);
    }
}
