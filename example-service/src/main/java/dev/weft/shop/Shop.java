package dev.weft.shop;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.Snapshots;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Starts the service. {@code docs/spring.md} shows how to run it and what to ask it. */
@SpringBootApplication
@EnableMethodSecurity
public class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean
    Snapshots snapshots() {
        return Snapshots.builder().allow(Order.class).build();
    }

    /** The clients are programs that send their password with each request, so there is no cookie to forge a request with. */
    @Bean
    SecurityWebFilterChain security(ServerHttpSecurity http) {
        return http.csrf(csrf -> csrf.disable())
                .authorizeExchange(paths -> paths.pathMatchers("/suppliers/**")
                        .permitAll()
                        .anyExchange()
                        .authenticated())
                .httpBasic(Customizer.withDefaults())
                .build();
    }

    /** Any task of a request may ask. */
    static String user() {
        return requireNonNull(SecurityContextHolder.getContext().getAuthentication())
                .getName();
    }
}
