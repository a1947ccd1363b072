package dev.weft.benchmarks.spring;

import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.spring.Reactive;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The handler in Weft. */
@RestController
class WeftService {
    private final Function<String, Mono<String>> calls;

    WeftService(Function<String, Mono<String>> calls) {
        this.calls = calls;
    }

    @GetMapping("/")
    @Suspends
    String page() {
        return Weft.scoped(scope -> {
            Task<@Nullable String> price = scope.async(() -> Reactive.await(calls.apply("/price")));
            Task<@Nullable String> stock = scope.async(() -> Reactive.await(calls.apply("/stock")));
            String reviews = Reactive.await(calls.apply("/reviews"));
            return price.await() + stock.await() + reviews;
        });
    }
}
