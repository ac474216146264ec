package load

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

func isZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// firstMember returns the name that a zip file starts with, or "".
func firstMember(data []byte) string {
	const lengthAt, nameAt = 26, 30
	if !isZip(data) || len(data) < nameAt {
		return ""
	}
	return string(data[nameAt:min(len(data), nameAt+int(binary.LittleEndian.Uint16(data[lengthAt:])))])
}

// An archive is a zip file in memory, of which at most maxFileSize bytes are unpacked.
type archive struct {
	members  []*zip.File
	byName   map[string]*zip.File
	unpacked uint64
}

func openArchive(data []byte) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("the archive is damaged or cut short; copy it again")
	}
	a := &archive{byName: map[string]*zip.File{}}
	for _, m := range r.File {
		if a.byName[m.Name] != nil {
			return nil, fmt.Errorf("the archive holds %s twice; save it again", quote(m.Name))
		}
		a.members, a.byName[m.Name] = append(a.members, m), m
	}
	return a, nil
}

// read unpacks a member and tests its checksum.
func (a *archive) read(m *zip.File) ([]byte, error) {
	if m.UncompressedSize64 > maxFileSize-a.unpacked {
		return nil, fmt.Errorf("%s takes the unpacked archive past the limit of 1 GiB; use a smaller model", quote(m.Name))
	}
	a.unpacked += m.UncompressedSize64
	return readStart(m, maxFileSize+1)
}

// readStart unpacks up to n bytes of a member. Memory follows the bytes that
// arrive, and package zip gives no more than the member claims.
func readStart(m *zip.File, n int64) (data []byte, err error) {
	r, err := m.Open()
	if err == nil {
		defer r.Close()
		data, err = io.ReadAll(io.LimitReader(r, n))
	}
	if err != nil {
		return nil, fmt.Errorf("%s in the archive cannot be unpacked (%w); copy or save the file again", quote(m.Name), err)
	}
	return data, nil
}
