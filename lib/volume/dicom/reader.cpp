/* The program that reads DICOM files for the library, with GDCM. See protocol.h. */
#include "lib/volume/dicom/protocol.h"

#include <gdcmImageReader.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmSplitMosaicFilter.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace
{
using gdcm::Tag;

const char *const DAMAGED = "it is damaged or truncated";

/* The data sets in which a frame's attributes are looked up, the most specific first. */
class attributes
{
    std::vector<const gdcm::DataSet *> sets;
    std::vector<gdcm::SmartPointer<gdcm::SequenceOfItems>> held;

  public:
    attributes() = default;
    explicit attributes(const gdcm::DataSet &set) : sets{&set}
    {
    }

    void add(const gdcm::DataSet &set)
    {
        sets.push_back(&set);
    }

    void add_groups(const gdcm::SequenceOfItems *groups, size_t item)
    {
        if (!groups || item >= groups->GetNumberOfItems())
            return;
        for (const gdcm::DataElement &group : groups->GetItem(item + 1).GetNestedDataSet().GetDES()) {
            const bool philips = group.GetTag() == Tag(0x2005140f);
            if ((group.GetTag().IsPrivate() && !philips) || group.GetTag().IsGroupLength() || group.IsEmpty())
                continue;
            held.push_back(group.GetValueAsSQ());
            if (held.back() && held.back()->GetNumberOfItems())
                sets.push_back(&held.back()->GetItem(1).GetNestedDataSet());
        }
    }

    std::string bytes(uint32_t tag) const
    {
        for (const gdcm::DataSet *set : sets)
            if (const gdcm::ByteValue *value = set->GetDataElement(Tag(tag)).GetByteValue())
                return value->GetLength() ? std::string(value->GetPointer(), value->GetLength()) : "";
        return "";
    }

    template <typename type> type binary(uint32_t tag) const
    {
        const std::string value = bytes(tag);
        type number = 0;
        if (value.size() == sizeof number)
            memcpy(&number, value.data(), sizeof number);
        return number;
    }

    std::vector<double> numbers(uint32_t tag) const
    {
        std::vector<double> found;
        std::istringstream text(bytes(tag));
        for (double number; text >> number; text >> std::ws, text.ignore())
            found.push_back(number);
        return found;
    }

    bool take(uint32_t tag, size_t count, double *out) const
    {
        const std::vector<double> found = numbers(tag);
        if (found.size() >= count)
            std::copy_n(found.begin(), count, out);
        return found.size() >= count;
    }

    int whole(uint32_t tag) const
    {
        double number = 0;
        return take(tag, 1, &number) && std::fabs(number) < INT_MAX ? int(number) : 0;
    }

    bool has_word(uint32_t tag, const std::string &word) const
    {
        std::istringstream text(bytes(tag));
        for (std::string one; std::getline(text, one, '\\');)
            if (one.substr(0, one.find_last_not_of(' ') + 1) == word)
                return true;
        return false;
    }
};

template <size_t size> void copy_text(char (&to)[size], const std::string &text)
{
    snprintf(to, size, "%s", text.c_str());
}

bool is_philips(const attributes &a)
{
    return strncasecmp(a.bytes(0x00080070).c_str(), "Philips", strlen("Philips")) == 0;
}

void take_identity(const attributes &a, lf_dicom_slice &s)
{
    copy_text(s.series, a.bytes(0x0020000e));
    copy_text(s.image, a.bytes(0x00080018));
    copy_text(s.description, a.bytes(0x0008103e));
    s.number = a.whole(0x00200011);
    s.acquisition = a.whole(0x00200012);
    s.instance = a.whole(0x00200013);
    s.echo = a.whole(0x00180086);
    a.take(0x00080032, 1, &s.time);
    s.echo_time = a.binary<double>(0x00189082);
    a.take(0x00180081, 1, &s.echo_time);
    if (is_philips(a) && !a.take(0x00181060, 1, &s.trigger))
        s.trigger = a.binary<double>(0x00209153);
    const char *const words[][2] = {{"P", "PHASE"}, {"R", "REAL"}, {"I", "IMAGINARY"}};
    for (int c = 0; c < 3; c++)
        if (a.has_word(0x00080008, words[c][0]) || a.has_word(0x00080008, words[c][1]) ||
            a.has_word(0x00089208, words[c][1]))
            s.component = lf_dicom_component(LF_PHASE + c);
}

void take_image(const attributes &a, lf_dicom_slice &s)
{
    s.rows = a.binary<uint16_t>(0x00280010);
    s.columns = a.binary<uint16_t>(0x00280011);
    s.bits = a.binary<uint16_t>(0x00280100);
    s.stored_bits = a.binary<uint16_t>(0x00280101);
    s.is_signed = a.binary<uint16_t>(0x00280103);
    s.colour = a.binary<uint16_t>(0x00280002) > 1;
    s.placed = a.take(0x00200032, 3, s.position);
    a.take(0x00200037, 6, s.axes);
    if (a.take(0x00280030, 2, s.spacing) || a.take(0x00181164, 2, s.spacing))
        std::swap(s.spacing[0], s.spacing[1]);
    if (!a.take(0x00180088, 1, &s.spacing[2]) || s.spacing[2] == 0)
        a.take(0x00180050, 1, &s.spacing[2]);
    if (!a.take(0x00281053, 1, &s.slope) || s.slope == 0)
        s.slope = 1;
    a.take(0x00281052, 1, &s.intercept);
    const double scale = is_philips(a) ? a.binary<float>(0x2005100e) : 0; /* gives values that compare across scans */
    if (scale > 0) {
        s.intercept /= s.slope * scale;
        s.slope = 1 / scale;
    }
}

void move_along_normal(lf_dicom_slice &s, double distance)
{
    for (int k = 0; k < 3; k++)
        s.position[k] +=
            distance * (s.axes[(k + 1) % 3] * s.axes[3 + (k + 2) % 3] - s.axes[(k + 2) % 3] * s.axes[3 + (k + 1) % 3]);
}

/* How many slices a Siemens mosaic has in its one image; 0 if this is no mosaic. */
unsigned count_tiles(const gdcm::File &file)
{
    const attributes top(file.GetDataSet());
    return top.has_word(0x00080008, "MOSAIC") ? gdcm::SplitMosaicFilter::GetNumberOfImagesInMosaic(file) : 0;
}

/* A mosaic's position is that of the whole image's corner, as if it were centred on the first tile. */
std::vector<lf_dicom_slice> split_mosaic(const gdcm::File &file, lf_dicom_slice s)
{
    const int count = int(count_tiles(file)), side = int(std::ceil(std::sqrt(count)));
    gdcm::SplitMosaicFilter filter;
    filter.SetFile(file);
    double normal[3];
    bool inverted = false;
    filter.ComputeMOSAICSliceNormal(normal, inverted);
    const int spare[] = {s.columns - s.columns / side, s.rows - s.rows / side};
    for (int k = 0; k < 3; k++)
        s.position[k] += (s.axes[k] * s.spacing[0] * spare[0] + s.axes[3 + k] * s.spacing[1] * spare[1]) / 2;
    s.columns /= side;
    s.rows /= side;
    s.offset = 0;
    std::vector<lf_dicom_slice> tiles(size_t(count), s);
    for (size_t t = 0; t < tiles.size(); t++)
        move_along_normal(tiles[t], double(t) * (inverted ? -s.spacing[2] : s.spacing[2]));
    return tiles;
}

gdcm::SmartPointer<gdcm::SequenceOfItems> sequence_at(const gdcm::DataSet &set, uint32_t tag)
{
    return set.FindDataElement(Tag(tag)) ? set.GetDataElement(Tag(tag)).GetValueAsSQ() : nullptr;
}

std::vector<lf_dicom_slice> list_frames(const gdcm::DataSet &set)
{
    const attributes top(set);
    const auto shared = sequence_at(set, 0x52009229), own = sequence_at(set, 0x52009230);
    const std::vector<double> offsets = top.numbers(0x3004000c);
    if (top.whole(0x00280008) > LF_DICOM_MAX_SLICES)
        throw std::runtime_error("it has more frames than the limit of " + std::to_string(LF_DICOM_MAX_SLICES));
    std::vector<lf_dicom_slice> slices(size_t(std::max(top.whole(0x00280008), 1)));
    for (size_t f = 0; f < slices.size(); f++) {
        attributes a;
        a.add_groups(own, f);
        const bool placed_alone = !a.bytes(0x00200032).empty();
        a.add_groups(shared, 0);
        a.add(set);
        take_identity(a, slices[f]);
        take_image(a, slices[f]);
        if (!placed_alone && f < offsets.size())
            move_along_normal(slices[f], offsets[f] - offsets[0]);
        else if (!placed_alone)
            move_along_normal(slices[f], double(f) * (slices[f].spacing[2] != 0 ? slices[f].spacing[2] : 1));
    }
    return slices;
}

/* Reads up to the pixels, and returns where they start. */
uint64_t read_header(gdcm::Reader &reader, const char *path)
{
    const Tag pixels(0x7fe00010);
    reader.SetFileName(path);
    if (reader.ReadUpToTag(pixels, {pixels}))
        return reader.GetStreamCurrentPosition();
    const attributes meta(reader.GetFile().GetHeader());
    const std::string syntax = meta.bytes(0x00020010);
    if (!syntax.empty() && gdcm::TransferSyntax::GetTSType(syntax.c_str()) == gdcm::TransferSyntax::TS_END)
        throw std::runtime_error("GDCM does not know its transfer syntax, " + syntax);
    throw std::runtime_error(DAMAGED);
}

std::vector<lf_dicom_slice> describe(const char *path)
{
    gdcm::Reader reader;
    const uint64_t start = read_header(reader, path), end = std::filesystem::file_size(path);
    const gdcm::File &file = reader.GetFile();
    std::vector<lf_dicom_slice> slices = list_frames(file.GetDataSet());
    const uint64_t size = uint64_t(slices[0].columns) * uint64_t(slices[0].rows) * uint64_t(slices[0].bits) / 8;
    gdcm::MediaStorage kind;
    if (!size && kind.SetFromFile(file) && !gdcm::MediaStorage::IsImage(kind))
        return {};
    if (!size)
        throw std::runtime_error("it is truncated, or an image without pixels");
    const gdcm::TransferSyntax &syntax = file.GetHeader().GetDataSetTransferSyntax();
    const bool big_endian = syntax == gdcm::TransferSyntax::ExplicitVRBigEndian,
               plain = big_endian || syntax == gdcm::TransferSyntax::ImplicitVRLittleEndian ||
                       syntax == gdcm::TransferSyntax::ExplicitVRLittleEndian,
               whole = !plain || (start <= end && size * slices.size() <= end - start);
    for (size_t f = 0; f < slices.size(); f++) {
        slices[f].offset = plain ? start + f * size : 0;
        slices[f].big_endian = big_endian;
        copy_text(slices[f].fault, whole ? "" : "it is truncated");
    }
    return count_tiles(file) > 1 ? split_mosaic(file, slices[0]) : slices;
}

std::vector<char> decode(const char *path)
{
    gdcm::Reader header;
    const uint64_t start = read_header(header, path);
    gdcm::ImageReader reader;
    reader.SetFileName(path);
    if (!reader.Read())
        throw std::runtime_error(DAMAGED);
    const gdcm::Image &image = reader.GetImage();
    const gdcm::SequenceOfFragments *fragments = image.GetDataElement().GetSequenceOfFragments();
    if (fragments && start + fragments->ComputeLength() > std::filesystem::file_size(path))
        throw std::runtime_error("it is truncated"); /* GDCM would fill in what is missing */
    std::vector<char> pixels(image.GetBufferLength());
    if (!image.GetBuffer(pixels.data()))
        throw std::runtime_error(std::string("its pixels cannot be decoded; their transfer syntax is ") +
                                 image.GetTransferSyntax().GetString());
    const size_t count = count_tiles(reader.GetFile()), side = size_t(std::ceil(std::sqrt(count)));
    if (count < 2)
        return pixels;
    const size_t width = image.GetPixelFormat().GetPixelSize(), rows = image.GetRows() / side,
                 line = image.GetColumns() / side * width;
    std::vector<char> tiles(count * rows * line);
    for (size_t t = 0; t < count; t++)
        for (size_t row = 0; row < rows; row++)
            memcpy(&tiles[(t * rows + row) * line],
                   &pixels[(t / side * rows + row) * image.GetColumns() * width + t % side * line], line);
    return tiles;
}

void send_all(const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(STDIN_FILENO, static_cast<const char *>(data) + done, size - done, 0);
        if (sent < 0)
            _exit(1);
        done += size_t(sent);
    }
}

template <typename item> void answer(const std::vector<item> &items, const char *fault = "")
{
    lf_dicom_reply reply = {items.size() * sizeof(item), ""};
    copy_text(reply.fault, fault);
    send_all(&reply, sizeof reply);
    send_all(items.data(), reply.size);
}
} // namespace

int main()
{
    prctl(PR_SET_DUMPABLE, 0); /* a core file would hold a patient's data */
    answer<char>({});
    for (lf_dicom_request request; recv(STDIN_FILENO, &request, sizeof request, MSG_WAITALL) == sizeof request;)
        try {
            request.pixels ? answer(decode(request.path)) : answer(describe(request.path));
        } catch (const std::runtime_error &fault) {
            answer<char>({}, fault.what());
        } catch (const std::bad_alloc &) {
            answer<char>({}, "there is not enough memory for it");
        } catch (...) {
            answer<char>({}, DAMAGED);
        }
}
