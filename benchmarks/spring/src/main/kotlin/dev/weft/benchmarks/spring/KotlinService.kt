package dev.weft.benchmarks.spring

import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.reactor.awaitSingle
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RestController
import reactor.core.publisher.Mono
import java.util.function.Function

/** The handler in Kotlin coroutines, which Spring runs on the event loop. */
@RestController
class KotlinService(private val calls: Function<String, Mono<String>>) {
    @GetMapping("/")
    suspend fun page(): String = coroutineScope {
        val price = async { calls.apply("/price").awaitSingle() }
        val stock = async { calls.apply("/stock").awaitSingle() }
        val reviews = calls.apply("/reviews").awaitSingle()
        price.await() + stock.await() + reviews
    }
}
