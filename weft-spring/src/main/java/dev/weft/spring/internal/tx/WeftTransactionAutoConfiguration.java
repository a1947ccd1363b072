package dev.weft.spring.internal.tx;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Makes transactions cover suspending methods. */
@AutoConfiguration
@ConditionalOnClass(TransactionInterceptor.class)
public final class WeftTransactionAutoConfiguration {
    @Bean
    static BegunTransaction.Installer weftTransactionListeners() {
        return new BegunTransaction.Installer();
    }

    @Bean
    static TransactionalSubscribers weftTransactionalSubscribers() {
        return new TransactionalSubscribers();
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.jdbc.datasource.DelegatingDataSource")
    static GuardedDataSources weftGuardedDataSources() {
        return new GuardedDataSources();
    }

    @Bean
    static SuspendingTransactionInterceptor.Installer weftTransactionInterceptors(BeanFactory beans) {
        return new SuspendingTransactionInterceptor.Installer(beans);
    }
}
