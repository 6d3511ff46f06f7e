//! Just enough ARP, IPv4 and ICMP to ping a neighbour.

use crate::clock;
use crate::e1000::{Card, BUFFER_SIZE};

pub type Ip = [u8; 4];
pub type Mac = [u8; 6];

const OWN_IP: Ip = [10, 0, 2, 15];
const ARP: [u8; 2] = [8, 6];
const IPV4: [u8; 2] = [8, 0];
const ETHERNET_HEADER: usize = 14;
/// QEMU's card receives nothing in its first second.
const ARP_MILLISECONDS: u32 = 3000;
const ECHO_MILLISECONDS: u32 = 500;

pub fn resolve(card: &mut Card, ip: Ip) -> Option<Mac> {
    let mut request = [0; 28];
    request[..8].copy_from_slice(&[0, 1, 8, 0, 6, 4, 0, 1]);
    request[8..14].copy_from_slice(&card.address());
    request[14..18].copy_from_slice(&OWN_IP);
    request[24..].copy_from_slice(&ip);
    send(card, [0xff; 6], ARP, &request)?;
    receive(card, ARP, ARP_MILLISECONDS, |reply| {
        let is_answer = reply.get(6..8)? == [0, 2] && reply.get(14..18)? == ip;
        is_answer.then(|| reply[8..14].try_into().ok())?
    })
}

/// Whether the echo came back, with its data unchanged.
pub fn echo(card: &mut Card, mac: Mac, ip: Ip, sequence: u16) -> bool {
    let mut packet: [u8; 64] = core::array::from_fn(|index| index as u8);
    let (header, message) = packet.split_at_mut(20);
    header[..12].copy_from_slice(&[0x45, 0, 0, 64, 0, 0, 0, 0, 64, 1, 0, 0]);
    header[12..16].copy_from_slice(&OWN_IP);
    header[16..].copy_from_slice(&ip);
    let sum = checksum(header);
    header[10..12].copy_from_slice(&sum.to_be_bytes());
    message[..6].copy_from_slice(&[8, 0, 0, 0, 0, 1]);
    message[6..8].copy_from_slice(&sequence.to_be_bytes());
    let sum = checksum(message);
    message[2..4].copy_from_slice(&sum.to_be_bytes());
    let is_reply = |reply: &[u8]| {
        (reply.get(24..)? == &packet[24..] && reply[20] == 0 && reply[12..16] == ip).then_some(())
    };
    send(card, mac, IPV4, &packet)
        .and_then(|()| receive(card, IPV4, ECHO_MILLISECONDS, is_reply))
        .is_some()
}

fn checksum(bytes: &[u8]) -> u16 {
    let word = |pair: &[u8]| u16::from_be_bytes([pair[0], pair.get(1).copied().unwrap_or(0)]);
    !bytes.chunks(2).map(word).fold(0u16, |sum, word| {
        let (sum, carry) = sum.overflowing_add(word);
        sum + u16::from(carry)
    })
}

fn send(card: &mut Card, to: Mac, kind: [u8; 2], payload: &[u8]) -> Option<()> {
    let mut frame = [0; BUFFER_SIZE];
    let length = ETHERNET_HEADER + payload.len();
    frame[..6].copy_from_slice(&to);
    frame[6..12].copy_from_slice(&card.address());
    frame[12..ETHERNET_HEADER].copy_from_slice(&kind);
    frame[ETHERNET_HEADER..length].copy_from_slice(payload);
    card.send(&frame[..length]).ok()
}

fn receive<T>(
    card: &mut Card,
    kind: [u8; 2],
    milliseconds: u32,
    read: impl Fn(&[u8]) -> Option<T>,
) -> Option<T> {
    let mut frame = [0; BUFFER_SIZE];
    clock::wait_for(milliseconds, || {
        let length = card.receive(&mut frame)?;
        let payload = frame.get(ETHERNET_HEADER..length)?;
        (frame[12..ETHERNET_HEADER] == kind).then(|| read(payload))?
    })
}
