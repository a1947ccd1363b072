package dev.weft.benchmarks.spring;

import java.util.function.Function;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The handler in Reactor, which never leaves the event loops. */
@RestController
class ReactorService {
    private final Function<String, Mono<String>> calls;

    ReactorService(Function<String, Mono<String>> calls) {
        this.calls = calls;
    }

    @GetMapping("/")
    Mono<String> page() {
        return Mono.zip(calls.apply("/price"), calls.apply("/stock"), calls.apply("/reviews"))
                .map(answers -> answers.getT1() + answers.getT2() + answers.getT3());
    }
}
