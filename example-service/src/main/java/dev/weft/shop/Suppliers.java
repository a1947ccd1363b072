package dev.weft.shop;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.spring.Reactive;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** The services that the shop depends on. */
@Component
class Suppliers {
    private final WebClient client;

    Suppliers(WebClient.Builder builder, @Value("${shop.suppliers}") String address) {
        client = builder.baseUrl(address).build();
    }

    @Suspends
    String ask(String topic, String product) {
        Mono<String> answer = client.get()
                .uri("/{topic}/{product}", topic, product)
                .header("X-User", Shop.user())
                .retrieve()
                .bodyToMono(String.class);
        return requireNonNull(Reactive.await(answer));
    }

    @Suspends
    void ship(Order order, String idempotencyKey) {
        Reactive.await(client.post()
                .uri("/ship/{product}", order.product())
                .header("Idempotency-Key", idempotencyKey)
                .retrieve()
                .toBodilessEntity());
    }
}
