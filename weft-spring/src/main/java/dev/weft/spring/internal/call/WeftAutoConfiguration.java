package dev.weft.spring.internal.call;

import dev.weft.Scope;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** The beans that every application gets. */
@AutoConfiguration
public final class WeftAutoConfiguration {
    @Bean(destroyMethod = "close")
    @Lazy(false)
    ApplicationTasks weftApplicationTasks() {
        return new ApplicationTasks();
    }

    @Bean
    @ConditionalOnMissingBean
    Scope weftScope(ApplicationTasks tasks) {
        return tasks.application;
    }

    @Bean
    static MethodSecurityCheck weftMethodSecurityCheck(BeanFactory beans) {
        return new MethodSecurityCheck(beans);
    }
}
