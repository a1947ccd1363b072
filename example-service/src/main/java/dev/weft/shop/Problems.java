package dev.weft.shop;

import dev.weft.TimedOutException;
import java.util.NoSuchElementException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.function.client.WebClientException;

/** Turns failures into statuses. */
@RestControllerAdvice
class Problems {
    @ExceptionHandler(TimedOutException.class)
    ProblemDetail tooSlow() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.GATEWAY_TIMEOUT, "A supplier did not answer in time");
    }

    @ExceptionHandler(WebClientException.class)
    ProblemDetail supplierFailed() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "A supplier failed");
    }

    @ExceptionHandler(DuplicateKeyException.class)
    ProblemDetail taken() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "There is already an order with this id");
    }

    @ExceptionHandler(NoSuchElementException.class)
    ProblemDetail unknown() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, "There is no such order");
    }
}
