package server

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
)

// eachPart hands over a multipart body's parts as they arrive, and fails unless the whole body came.
func eachPart(request *http.Request, take func(*multipart.Part) error) error {
	parts, err := request.MultipartReader()
	if err != nil {
		return invalid("send the files as multipart/form-data: %w", err)
	}
	for {
		part, err := parts.NextPart()
		// Only a bare EOF is the end. A body that lacks its closing boundary gives a wrapped one.
		if err == io.EOF { //nolint:errorlint
			return nil
		} else if err != nil {
			return invalid("the upload broke off: %w", err)
		}
		if err := take(part); errors.Is(err, io.ErrUnexpectedEOF) {
			return invalid("the upload broke off: %w", err)
		} else if err != nil {
			return err
		}
	}
}
