package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.async.AsyncWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

class MvcTest extends HandlerContract {
    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableMethodSecurity
    @RestController
    static class App implements WebMvcConfigurer {
        @Bean
        UserDetailsService accounts() {
            return HandlerContract::user;
        }

        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Override
        public void configureAsyncSupport(AsyncSupportConfigurer async) {
            async.registerDeferredResultInterceptors(new DeferredResultProcessingInterceptor() {
                @Override
                public <T> void beforeConcurrentHandling(NativeWebRequest request, DeferredResult<T> result) {
                    if (request.getParameter("brief") != null) {
                        ((AsyncWebRequest) request).setTimeout(1L);
                    }
                }
            });
        }

        @GetMapping("/holders")
        @Suspends
        String holders() {
            TestController.pause();
            RequestAttributes attributes = RequestContextHolder.currentRequestAttributes();
            attributes.setAttribute("note", "kept", RequestAttributes.SCOPE_REQUEST);
            return LocaleContextHolder.getLocale() + " "
                    + attributes.getAttribute("note", RequestAttributes.SCOPE_REQUEST);
        }

        @GetMapping("/by-hand")
        @Suspends
        void byHand(HttpServletResponse response) throws IOException {
            TestController.pause();
            response.getWriter().write("hi");
        }

        @GetMapping("/short")
        @Suspends
        @jakarta.validation.constraints.Size(max = 2)
        String tooLong() {
            TestController.pause();
            return "long";
        }
    }

    @Override
    SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(App.class)
                .web(WebApplicationType.SERVLET)
                .properties("server.tomcat.threads.max=20");
    }

    @Test
    void timeoutCancelsTheTask() throws Exception {
        assertThat(answer(request("/forever?brief"))).startsWith("503");
        assertThat(nextEvent()).isEqualTo("waiting");
        assertThat(nextEvent()).isEqualTo("cancelled");
    }

    @Test
    void handlerHasTheRequestAndItsLocale() throws Exception {
        assertThat(answer(request("/holders").header("Accept-Language", "sv"))).isEqualTo("200 sv kept");
    }

    @Test
    void handlerMayWriteTheResponseItself() throws Exception {
        assertThat(answer(request("/by-hand"))).isEqualTo("200 hi");
    }

    @Test
    void validatesTheResult() throws Exception {
        assertThat(answer(request("/short"))).startsWith("500");
    }
}
