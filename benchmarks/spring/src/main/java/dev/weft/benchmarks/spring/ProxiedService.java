package dev.weft.benchmarks.spring;

import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The same handler under advice that does nothing, so that its waits keep their thread, as they do in a transaction. */
@RestController
class ProxiedService extends WeftService {
    ProxiedService(Function<String, Mono<String>> calls) {
        super(calls);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Advisor advice() {
        MethodInterceptor passOn = MethodInvocation::proceed;
        NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor(passOn);
        advisor.setClassFilter(type -> type == ProxiedService.class);
        advisor.setMappedName("page");
        return advisor;
    }
}
